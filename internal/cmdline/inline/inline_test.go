package inline_test

import (
	"strings"
	"testing"

	"github.com/harness/harness/internal/cmdline/inline"
	"github.com/harness/harness/internal/cmdline/program"
)

// checkUses compares each program's uses of files with a text such as "read a, write b".
func checkUses(t *testing.T, language program.Language, programs map[string]string) {
	t.Helper()
	verbs := map[program.Use]string{
		program.Copy: "read", program.Write: "write", program.Write | program.Delete: "delete",
	}

	for code, want := range programs {
		var uses []string
		for _, use := range inline.Uses(code, language) {
			verb := verbs[use.Kind]
			if use.IsTree {
				verb += " tree"
			}
			uses = append(uses, verb+" "+use.Name)
		}
		if got := strings.Join(uses, ", "); got != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}

func TestPythonAndRuby(t *testing.T) {
	checkUses(t, program.Python, map[string]string{
		`open("a")`:                              "read a",
		`open(r'a', "rb")`:                       "read a",
		`open("a", "r+")`:                        "write a",
		`open("a", encoding="ascii", mode="w")`:  "write a",
		`open("a", encoding="ascii")`:            "read a",
		`shutil.copy("a", "b"); os.remove("a")`:  "read a, write b, delete a",
		`shutil.rmtree("d")`:                     "delete tree d",
		`Path("a").write_text("b")`:              "write a",
		`p = Path("a"); p.open("w"); p.unlink()`: "write a, delete a",
		`open(os.path.expanduser("~/a"))`:        "read ~/a",
		`open("~/a")`:                            "read ./~/a",
	})
	checkUses(t, program.Ruby, map[string]string{
		`File.write("a", "b")`: "write a",
		`FileUtils.rm_rf("d")`: "delete tree d",
	})
}

func TestJavaScriptAndPHP(t *testing.T) {
	checkUses(t, program.JavaScript, map[string]string{
		`require("fs").readFileSync("a")`:                "read a",
		"const f = `a`\nfs.writeFileSync(f, 'b')":        "write a",
		`fs.rmSync("a")`:                                 "delete a",
		`fs.rmSync("d", {force: true, recursive: true})`: "delete tree d",
		"// fs.unlinkSync('a')\nfs.readFileSync('b')":    "read b",
		"fs.unlinkSync(`${dir}/a`)":                      "",
	})
	checkUses(t, program.PHP, map[string]string{`$f = "a"; file_put_contents($f, "b");`: "write a"})
}

func TestANameThatIsNotCertainIsLeftOut(t *testing.T) {
	checkUses(t, program.Python, map[string]string{
		`# open("a")`:                         "",
		`print("open('a')")`:                  "",
		`open("a" + suffix)`:                  "",
		`open(f"{name}.txt")`:                 "",
		`names.remove("a")`:                   "",
		`f = "a"; f = other(); open(f)`:       "",
		"f = 'a'\nfor f in files: open(f)":    "",
		`open("a"); os.chdir("d"); open("b")`: "read a",
		`open("a`:                             "",
	})
}
