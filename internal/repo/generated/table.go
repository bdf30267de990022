package generated

// The lists are constants, so that a tool call pays nothing for them. Each name has a space on both sides.
const (
	foldersAlways = " node_modules bower_components jspm_packages .pnpm-store __pycache__ site-packages .venv venv .tox " +
		".nox .eggs *.egg-info .mypy_cache .pytest_cache .ruff_cache .hypothesis .ipynb_checkpoints .cache .gradle .next " +
		".nuxt .output .svelte-kit .astro .angular .docusaurus .expo .turbo .nx .vite .parcel-cache .sass-cache " +
		".nyc_output .serverless .terraform .dart_tool .stack-work dist-newstyle elm-stuff .zig-cache zig-out Pods " +
		"DerivedData CMakeFiles *.dSYM "
	foldersAtProjectRoot = " dist target coverage htmlcov storybook-static playwright-report test-results _site _build "
	foldersIfIgnored     = " build .build out bin obj vendor deps generated __generated__ cache TestResults .vs "

	// folderMarkers are left by a cache, a virtual environment, conda and CMake.
	folderMarkers    = "CACHEDIR.TAG pyvenv.cfg conda-meta CMakeCache.txt"
	projectManifests = "package.json go.mod Cargo.toml pyproject.toml setup.py pom.xml build.gradle build.gradle.kts " +
		"build.sbt mix.exs Gemfile composer.json pubspec.yaml CMakeLists.txt Makefile"

	// The names of files are in lower case.
	filesAlways = " *.pyc *.pyo *.o *.class *.elc *.gcda *.gcno *.tsbuildinfo *.swp *.swo .ds_store thumbs.db " +
		".eslintcache .coverage nohup.out a.out "
	filesIfIgnored = " *.a *.so *.dylib *.dll *.exe *.wasm *.jar *.whl *.beam *.hi *.d *.js.map *.css.map *.min.js " +
		"*.min.css *.pb.go *.g.dart *.generated.ts *.gen.ts *.aux *.bbl *.blg *.fls *.fdb_latexmk *.synctex.gz *.toc " +
		"*.log *.log.gz *.pid *.lock *.stamp *.cache *.tmp *.prof *.lcov *.cov *.orig *.rej coverage.* cover.out " +
		"lcov.info junit.* junit-report.xml test-results.* test-report.* package-lock.json pnpm-lock.yaml next-env.d.ts "
)

// folderPaths are what frameworks keep while they serve.
var folderPaths = [...]string{"/tmp/cache", "/tmp/pids", "/tmp/sockets", "/storage/framework", "/.yarn/cache"}

// compiledFrom says that an ignored file is generated if its source lies beside it.
var compiledFrom = [...]struct{ product, source string }{
	{".js", ".ts"},
	{".js", ".tsx"},
	{".d.ts", ".ts"},
	{".css", ".scss"},
	{".css", ".less"},
	{".pdf", ".tex"},
	{"_pb2.py", ".proto"},
	{".mo", ".po"},
}

// programMarks start a program for Linux, macOS on one or several processors, and Windows.
var programMarks = [...]string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "MZ\x90\x00"}
