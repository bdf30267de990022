package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/harness/harness/internal/lib/jsonedit"
	"github.com/harness/harness/internal/scratch"
)

// resultOf returns the job of the entry after a line that prints about that many bytes, as a build's log has them.
func resultOf(p scratch.Project, size int, hasSecret bool) job {
	var log strings.Builder
	for i := 0; log.Len() < size; i++ {
		fmt.Fprintf(&log, "=== RUN   TestCheckout/case_%d\n    cart_test.go:%d: GET https://api.acme.io/v1/items?q=a%%20b took %dms\n", i, i%400, i%90)
		fmt.Fprintf(&log, "ok  \tacme.io/shop/internal/cart\t0.%03ds\tsha256:%064x\n", i%1000, uint64(i)*0x9e3779b97f4a7c15)
		if hasSecret && i%100 == 0 {
			log.WriteString("password Xk9mQ2vLp7Rt4Wz0\n")
		}
	}

	return wiredAt(p, "PostToolUse", shellCall("tail -n 500 /var/log/shop.log")+`,"tool_response":{"stdout":`+string(jsonedit.Marshal(log.String()))+`}`)
}

// checked makes sure that a job hides something if it should, and returns it with its answer thrown away.
func checked(b *testing.B, p scratch.Project, result job, hides bool) job {
	b.Helper()
	if !hides {
		return result
	}
	job{"{ " + result.line + "; } | grep -c 'hidden by harness' >/dev/null", result.input}.run(b, p)
	return job{"exec >/dev/null; " + result.line, result.input}
}

// BenchmarkMask has the starter manifest, and ten secrets in .env.
func BenchmarkMask(b *testing.B) {
	p := scratch.New(b)
	p.Sh("git init -q -b main; harness init; harness apply; mkdir -p src/cart docs; touch src/cart/cart.go")
	var settings string
	for i := range 10 {
		settings += fmt.Sprintf("SERVICE_%[1]d_URL=https://%[1]d.acme.io\nSERVICE_%[1]d_KEY=Xk9mQ2vLp7Rt4Wz%[1]d\n", i)
	}
	p.Write(".env", settings)

	for name, hasSecret := range map[string]bool{"plain": false, "masked": true} {
		// To hide something, the gate also writes the result and a record, where the floor writes nothing.
		most := map[bool]float64{false: 2, true: 2.25}[hasSecret]
		b.Run("30KB/"+name, func(b *testing.B) {
			result := resultOf(p, 30_000, hasSecret)
			compare(b, p, checked(b, p, result, hasSecret), floor(p, result), most)
		})
		b.Run("10MB/"+name, func(b *testing.B) {
			large, small := resultOf(p, 10_000_000, hasSecret), resultOf(p, 1_000_000, hasSecret)
			compare(b, p, checked(b, p, large, hasSecret), checked(b, p, small, hasSecret), 10)
		})
	}
}
