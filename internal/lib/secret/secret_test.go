package secret_test

import (
	"encoding/base64"
	"io/fs"
	"maps"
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

// random returns a template with a random letter or digit for each #, a capital or digit for each ^, a small
// letter for each ~, and a hex digit for each %. So this file holds nothing that looks like a credential.
func random(source *rand.Rand, template string) string {
	alphabets := map[rune]string{
		'#': "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789",
		'^': "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567",
		'~': "abcdefghijklmnopqrstuvwxyz",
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
	kinds := map[string]string{
		"AKIA" + times("^", 16):                                                 "an AWS access key",
		"ghp_" + times("#", 36):                                                 "a GitHub token",
		"github_pat_" + times("#", 22) + "_" + times("#", 59):                   "a GitHub token",
		"glpat-" + times("#", 20):                                               "a GitLab token",
		"xoxb-" + "2048135790-4815162342-" + times("#", 24):                     "a Slack token",
		"sk_live_" + times("#", 24):                                             "a Stripe key",
		"sk-ant-api03-" + times("#", 95):                                        "an Anthropic key",
		"sk-proj-" + times("#", 100):                                            "an OpenAI key",
		"sk-" + times("#", 48):                                                  "an API key",
		"AIza" + times("#", 35):                                                 "a Google API key",
		"npm_" + times("#", 36):                                                 "an npm token",
		"gsk_" + times("#", 52):                                                 "a Groq key",
		"xai-" + times("#", 80):                                                 "an xAI key",
		"ya29.a0" + times("#", 160):                                             "a Google access token",
		"ya29.c." + times("#", 600):                                             "a Google access token",
		"sbp_" + times("%", 40):                                                 "a Supabase token",
		"sb_secret_" + times("#", 22) + "_" + times("#", 8):                     "a Supabase secret key",
		"vcp_" + times("#", 56):                                                 "a Vercel token",
		"ASIA" + times("^", 16):                                                 "an AWS access key",
		"aws_secret_access_key = " + times("#", 20) + "/" + times("#", 19):      "an AWS secret key",
		`"SecretAccessKey": "` + times("#", 40) + `"`:                           "an AWS secret key",
		times("#", 14) + ".atlasv1." + times("#", 67):                           "a Terraform token",
		"dp.st.prd." + times("#", 43):                                           "a Doppler token",
		"sntryu_" + times("%", 64):                                              "a Sentry token",
		"GEMINI_API_KEY=AIza" + times("#", 35) + "\nFIREBASE_PROJECT=shop":      "a Google API key",
		"import 'firebase';\nnew Model({apiKey: 'AIza" + times("#", 35) + "'})": "a Google API key",
		supabaseKey("service_role"):                                             "a signed token (JWT)",
		"postgres://app:" + times("~", 14) + "@db.acme.io/app":                  "a password in an address",
		"postgres://app:correcthorsebattery" + "@db.acme.io/app":                "a password in an address",
		"postgres://app:Sunflowerfield" + "@10.0.3.7/app":                       "a password in an address",
		"postgres://app:7$" + times("#", 10) + "@db.acme.io/app":                "a password in an address",
		"dop_v1_" + times("%", 64):                                              "a DigitalOcean token",
		"eyJ" + times("#", 30) + ".eyJ" + times("#", 40) + "." + times("#", 43): "a signed token (JWT)",
		header + "\n" + times("#", 64):                                          "a private key",
		header + "\r\nProc-Type: 4,ENCRYPTED\r\n\r\n" + times("#", 64):          "a private key",
		header + `\n` + times("#", 64):                                          "a private key",
		header + `\n" +` + "\n\t\"" + times("#", 64):                            "a private key",
		"postgres://app:7" + times("#", 20) + "@db.acme.io/app":                 "a password in an address",
	}

	for _, template := range slices.Sorted(maps.Keys(kinds)) {
		kind := kinds[template]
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
		"https://bot:personal_access_token@git.acme.io", "amqp://app:administrator@mq.acme.io", "redis://app:secret123@a.acme.io",
		random(source, "postgres://app:7###########@127.0.0.1/app"), "postgres://app:$DB_LOGIN_2024@db.acme.io",
		"ASIAPACIFICREGION001", "ASIANORTHEASTZONE002", supabaseKey("anon"), "sb_publishable_" + random(source, times("#", 31)),
		"aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY", "secret_access_key = os.environ.get_or_default",
		random(source, "NEXT_PUBLIC_FIREBASE_API_KEY=AIza"+times("#", 35)),
		random(source, "const config = {\n  apiKey: \"AIza"+times("#", 35)+"\",\n  authDomain: \"shop.web.app\",\n}"),
		random(source, "const firebaseConfig = { apiKey: 'AIza"+times("#", 35)+"' }"),
		random(source, `"api_key": [{"current_key": "AIza`+times("#", 35)+`"}]`),
		random(source, "<key>API_KEY</key>\n\t<string>AIza"+times("#", 35)+"</string>\n\t<key>GCM_SENDER_ID</key>"),
		random(source, "Read -----BEGIN PRIVATE KEY----- too\ncommit "+times("%", 40)),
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

func TestFewGeneratedKeysAreTakenForLookalikes(t *testing.T) {
	source := rand.New(rand.NewPCG(11, 12))
	for _, template := range []string{"ASIA" + times("^", 16), "ghp_" + times("#", 36), "sk-ant-api03-" + times("#", 95)} {
		missed := 0
		for range 5000 {
			if key := random(source, template); secret.Masked(key, "*") == key {
				missed++
			}
		}
		if missed > 2 {
			t.Errorf("%d of 5,000 keys like %s are missed", missed, template)
		}
	}
}

func supabaseKey(role string) string {
	encode := func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }
	return encode(`{"alg":"HS256","typ":"JWT"}`) + "." + encode(`{"iss":"supabase","ref":"shop","role":"`+role+`"}`) + "." +
		random(rand.New(rand.NewPCG(5, 6)), times("#", 43))
}

func TestAllOfAPrivateKeyIsFoundHoweverItIsLaidOut(t *testing.T) {
	source := rand.New(rand.NewPCG(7, 8))
	const header, footer = "-----BEGIN " + "PRIVATE KEY-----", "-----END " + "PRIVATE KEY-----"
	body := strings.Fields(random(source, times(times("#", 64)+" ", 50)+"###########="))
	lines := slices.Concat([]string{header}, body, []string{footer})

	for _, c := range []struct{ name, text, want string }{
		{"a file", strings.Join(lines, "\n"), header + "\n*\n" + footer},
		{"CRLF", strings.Join(lines, "\r\n"), header + "\r\n*\r\n" + footer},
		{"JSON", strings.Join(lines, `\n`), header + `\n*\n` + footer},
		{"an unquoted variable", strings.Join(lines, " "), header + " * " + footer},
		{"YAML", strings.Join(lines, "\n    "), header + "\n    *\n    " + footer},
		{"grep", strings.Join(lines, "\ncerts/a.pem-12-"), header + "\ncerts/a.pem-12-*\ncerts/a.pem-12-" + footer},
		{"code", strings.Join(lines, "\\n\" +\n\t\""), header + "\\n\" +\n\t\"*\\n\" +\n\t\"" + footer},
		{"head", strings.Join(lines[:9], "\n"), header + "\n*"},
		{"tail", strings.Join(lines[40:], "\n"), "*\n" + footer},
	} {
		const before, after = "key:\n", "\ndone, and well"
		if got := secret.Masked(before+c.text+after, "*"); got != before+c.want+after {
			t.Errorf("%s is masked as %q, want %q", c.name, got, before+c.want+after)
		}
	}
}

func TestWordsAreToldFromGeneratedText(t *testing.T) {
	for _, word := range strings.Fields("postgres production administrator Keycloak WORDPRESS localhost strawberry root") {
		if !secret.IsWord(word) {
			t.Errorf("%s is taken for no word", word)
		}
	}

	source := rand.New(rand.NewPCG(9, 10))
	mistaken := 0
	for range 1000 {
		if secret.ReadsAsWords(random(source, times("~", 12))) || secret.ReadsAsWords(random(source, times("#", 12))) {
			mistaken++
		}
	}
	if mistaken > 30 {
		t.Errorf("%d of 2,000 generated values are taken for words", mistaken)
	}
}
