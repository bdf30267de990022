package secret_test

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/harness/harness/internal/lib/secret"
	"github.com/harness/harness/internal/scratch"
)

// random returns a template with a random letter or digit for each #, a capital or digit for each ^, and a hex digit
// for each %. So this file holds nothing that looks like a credential.
func random(source *rand.Rand, template string) string {
	alphabets := map[rune]string{
		'#': "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789",
		'^': "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567",
		'%': "0123456789abcdef",
	}
	return strings.Map(func(char rune) rune {
		if alphabet := alphabets[char]; alphabet != "" {
			return rune(alphabet[source.IntN(len(alphabet))])
		}
		return char
	}, template)
}

func times(mark string, count int) string { return strings.Repeat(mark, count) }

func TestCredentialsAreFoundAndMasked(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 2))
	const header = "-----BEGIN " + "RSA PRIVATE KEY-----"
	for template, kind := range map[string]string{
		"AKIA" + times("^", 16):                               "an AWS access key",
		"ghp_" + times("#", 36):                               "a GitHub token",
		"github_pat_" + times("#", 22) + "_" + times("#", 59): "a GitHub token",
		"glpat-" + times("#", 20):                             "a GitLab token",
		"xoxb-" + "2048135790-4815162342-" + times("#", 24):   "a Slack token",
		"sk_live_" + times("#", 24):                           "a Stripe key",
		"sk-ant-api03-" + times("#", 95):                      "an Anthropic key",
		"sk-proj-" + times("#", 100):                          "an OpenAI key",
		"sk-" + times("#", 48):                                "an API key",
		"AIza" + times("#", 35):                               "a Google API key",
		"npm_" + times("#", 36):                               "an npm token",
		"dop_v1_" + times("%", 64):                            "a DigitalOcean token",
		"eyJ" + times("#", 30) + ".eyJ" + times("#", 40) + "." + times("#", 43): "a signed token (JWT)",
		header + "\n" + times("#", 64):                                          "a private key",
		header + "\r\nProc-Type: 4,ENCRYPTED\r\n\r\n" + times("#", 64):          "a private key",
		header + `\n` + times("#", 64):                                          "a private key",
		header + `\n" +` + "\n\t\"" + times("#", 64):                            "a private key",
		"postgres://app:7" + times("#", 20) + "@db.acme.io/app":                 "a password in an address",
	} {
		for _, around := range []string{"@", "key = \"@\";\n", "TOKEN=@\r\n", "x\n\t'@'", `{"env": "A\n@"}`} {
			value := random(source, template)
			text := strings.Replace(around, "@", value, 1)
			found := slices.Collect(secret.In(text))
			if len(found) != 1 || found[0].Kind != kind {
				t.Errorf("%q: found %v, want %s", text, found, kind)
				continue
			}
			if masked := secret.Masked(text, "*"); strings.Contains(masked, text[found[0].Start:][:12]) {
				t.Errorf("%q is masked as %q", text, masked)
			}
		}
	}
}

func TestPlaceholdersAndLookalikesAreSpared(t *testing.T) {
	source := rand.New(rand.NewPCG(3, 4))
	for _, text := range []string{
		"AKIAIOSFODNN7EXAMPLE", "ghp_" + times("x", 36), "ghp_" + times("0", 36), "sk-ant-api03-YOUR_KEY_GOES_RIGHT_HERE_0123456",
		"ghp_abcdefghijklmnopqrstuvwxyz0123456789", "xoxb-your-token", "sk_live_...", "ghp_${TOKEN}", "AKIA[0-9A-Z]{16}",
		"task-" + random(source, times("#", 40)), random(source, "###AKIA"+times("^", 16)),
		"sk-learn-is-a-library-with-a-rather-long-name-here", "npm_config_registry", "hf_hub_download",
		`if strings.HasPrefix(pem, "-----BEGIN PRIVATE KEY-----") {`,
		"-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
		"-----BEGIN CERTIFICATE-----\n" + random(source, times("#", 64)),
		"postgres://app:password@db.acme.io", "postgres://app:${DB_PASSWORD}@db.acme.io",
		random(source, "postgres://app:7###############@localhost/app"), "https://acme.io/a:b@c.d",
	} {
		if found := slices.Collect(secret.In(text)); len(found) > 0 {
			t.Errorf("%q: found %v", text, found)
		}
	}
}

// foundBelow returns the kinds of credential in each file below a folder, but for hidden and built ones.
func foundBelow(t *testing.T, root string) (found map[string][]string, files int) {
	t.Helper()
	found = map[string][]string{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		name := strings.TrimPrefix(path, root+"/")
		if err == nil && entry.IsDir() && slices.Contains([]string{".git", ".tools", "bin", "dist"}, name) {
			return fs.SkipDir
		}
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		files++
		text, err := os.ReadFile(path)
		for each := range secret.In(string(text)) {
			found[name] = append(found[name], each.Kind)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found, files
}

func TestNothingIsFoundInThisRepository(t *testing.T) {
	if found, _ := foundBelow(t, scratch.Module()); len(found) > 0 {
		t.Errorf("found %v", found)
	}
}

func TestOnlyTestKeysAreFoundInGosSource(t *testing.T) {
	root, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	source, err := filepath.EvalSymlinks(strings.TrimSpace(string(root)) + "/src")
	if err != nil {
		t.Fatal(err)
	}
	found, files := foundBelow(t, source)
	t.Logf("of %d files, these hold something: %v", files, found)
	for name, kinds := range found {
		// The tests of crypto/x509 read the one key that isn't in a test's file or folder.
		isForTests := strings.Contains(name, "test") || name == "crypto/x509/platform_root_key.pem"
		if !isForTests || !slices.Equal(slices.Compact(kinds), []string{"a private key"}) {
			t.Errorf("%s: found %v", name, kinds)
		}
	}
}
