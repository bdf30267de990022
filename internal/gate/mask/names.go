package mask

import (
	"slices"
	"strings"

	"github.com/harness/harness/internal/cmdline/program"
	"github.com/harness/harness/internal/lib/secret"
)

// longestName is in bytes.
const longestName = 100

// The words of a name, in lower case.
const (
	// secretWords may stand anywhere in it.
	secretWords = "key keys pass pw pwd psk pat salt pepper credential credentials creds secrets mnemonic webhook"
	// secretLastWords are for a secret only at its end: BASIC_AUTH, but not AUTH_PROVIDER.
	secretLastWords = "auth authorization bearer cookie jwt"

	// publicWords say that a key is for anyone to see.
	publicWords = "public pub publishable anon site"
	// describingWords end a name whose value is about a secret, as in TOKEN_TTL.
	describingWords = "id ids name names file path dir folder sock socket host domain port region arn endpoint url uri " +
		"user username email issuer audience type alg algorithm header prefix suffix version length size ttl timeout " +
		"expiry expires expiration in at limit count enabled mode method provider helper command cmd format " +
		"fingerprint alias ring vault store"
	// otherKeys come before the word key where it means an index or a label.
	otherKeys = "cache primary foreign partition sort idempotency routing object project issue gpg hot storage query"
)

// secretEndings may also end a longer word, as in PGPASSWORD.
var secretEndings = [...]string{
	"password", "passwd", "passphrase", "secret", "token", "apikey", "accesskey", "privatekey", "secretkey", "authkey",
}

// isSecretName reports whether a variable of this name is likely to hold a secret.
func isSecretName(name Name) bool {
	words := secret.Words(string(name))
	if len(words) == 0 || len(name) > longestName {
		return false
	}
	words = strings.Fields(strings.ToLower(strings.Join(words, " ")))

	last := words[len(words)-1]
	switch {
	case slices.Contains(words, "secret") && (last == "id" || last == "secret"):
		// A role's secret id is its password. And a secret is one, also where a framework is told to publish it.
		return true
	case slices.ContainsFunc(words, func(word string) bool { return program.Lists(publicWords, word) }) && !isPassword(last):
		return false
	case program.Lists(describingWords, last):
		return slices.Contains(words, "webhook") && (last == "url" || last == "uri")
	case program.Lists(secretLastWords, last):
		return true
	}

	for i, word := range words {
		isOtherKey := word == "key" && i > 0 && program.Lists(otherKeys, words[i-1])
		if !isOtherKey && (program.Lists(secretWords, word) || hasSecretEnding(word)) {
			return name != "PWD"
		}
	}
	return false
}

func isPassword(word string) bool { return strings.HasPrefix(word, "pass") }

func hasSecretEnding(word string) bool {
	return slices.ContainsFunc(secretEndings[:], func(ending string) bool { return strings.HasSuffix(word, ending) })
}
