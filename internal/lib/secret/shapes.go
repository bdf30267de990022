package secret

// shape is one kind of credential.
type shape struct {
	// kind names it, with its article.
	kind string
	// starts are the texts that it begins with, separated by spaces, and rest is an expression for what follows them.
	starts, rest string
}

const (
	base62 = `[A-Za-z0-9]`
	// base64url is the alphabet of most tokens.
	base64url = `[\w-]`
)

// shapes are those that their issuers made recognisable. A password with no shape can't be told from other text.
var shapes = []shape{
	{"an AWS access key", "AKIA ASIA", `[A-Z0-9]{16}\b`},
	{"a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", base62 + `{30,}`},
	{"a GitHub token", "github_pat_", `\w{50,}`},
	{"a GitLab token", "glpat- glrt- gldt- glptt-", base64url + `{20,}`},
	{"a Slack token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xapp-", `\d+-[A-Za-z0-9-]{18,}`},
	{"a Slack webhook", "hooks.slack.com/services/", `T[A-Z0-9]+/B[A-Z0-9]+/` + base62 + `{20,}`},
	{"a Stripe key", "sk_live_ rk_live_ sk_test_ rk_test_ whsec_", base62 + `{24,}`},
	{"an Anthropic key", "sk-ant-", base64url + `{32,}`},
	{"an OpenAI key", "sk-proj- sk-svcacct- sk-admin-", base64url + `{32,}`},
	{"an API key", "sk-", `(?:or-v1-)?` + base62 + `{32,}`},
	{"a Google API key", "AIza", base64url + `{35}`},
	{"a Google OAuth secret", "GOCSPX-", base64url + `{28}`},
	{"an npm token", "npm_", base62 + `{36}\b`},
	{"a PyPI token", "pypi-", `AgE` + base64url + `{40,}`},
	{"a RubyGems key", "rubygems_", `[a-f0-9]{48}\b`},
	{"a Docker Hub token", "dckr_pat_", base64url + `{27,}`},
	{"a Hugging Face token", "hf_", base62 + `{34,}\b`},
	{"a Vault token", "hvs. hvb.", base64url + `{24,}`},
	{"a SendGrid key", "SG.", base64url + `{22}\.` + base64url + `{43}`},
	{"a DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", `[a-f0-9]{64}`},
	{"a Shopify token", "shpat_ shpss_ shpca_ shppa_", `[a-fA-F0-9]{32}`},
	{"a Linear key", "lin_api_", base62 + `{40}`},
	{"an Azure storage key", "AccountKey=", `[A-Za-z0-9+/]{86}==`},
	{"an age key", "AGE-SECRET-KEY-1", `[A-Z0-9]{58}`},
	{"a signed token (JWT)", "eyJ", base64url + `{14,}\.eyJ` + base64url + `{14,}\.` + base64url + `{32,}`},
}

// The shapes that start within other text. The first group of rest is the secret part.
var (
	// privateKey needs some of its body, on the next line or after an escaped line break: a header alone is only code
	// that reads keys.
	privateKey = shape{"a private key", "-----BEGIN", ` [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?:[\s"'+,` + "`" +
		`]|\\[rn]|[\w-]+: [^\n]*\n)*([A-Za-z0-9+/]{16,})`}
	// passwordInAddress needs a host with a dot, which a container's or this machine's name lacks.
	passwordInAddress = shape{"a password in an address", "://", `[\w.%-]*:([\w%+=~!.*-]{12,})@[a-zA-Z][\w-]*\.[\w.-]+`}
)

// placeholderWords mark a value that stands for a secret. They are in lower case.
var placeholderWords = []string{
	"changeme", "dummy", "example", "fake", "insert", "placeholder", "redacted", "replace", "sample", "xxxx", "your",
	// The subject of the token that every page on JWTs shows, and the start of the key of Azure's storage emulator.
	"eyjzdwiioiixmjm0nty3odkw", "eby8vdm02xnocqfl",
}
