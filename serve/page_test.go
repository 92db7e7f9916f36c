package serve_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/perceptron/perceptron/internal/outside/browser"
	"github.com/perceptron/perceptron/serve"
)

func TestThePageInChromium(t *testing.T) {
	server := start(t, serve.Options{Token: "s3cret"})
	tab := browser.Open(t)
	css := func(selector string) chromedp.CSS { return chromedp.CSS(selector) }
	submit := func(form, result string) string {
		t.Helper()
		tab.Do(chromedp.Click(css(form+" button")), chromedp.WaitVisible(css(result)))
		return browser.Get(tab, chromedp.Evaluate[string]("document.body.innerText"))
	}
	fill := func(selector, value string) {
		t.Helper()
		browser.Get(tab, chromedp.Evaluate[string](fmt.Sprintf("document.querySelector(%q).value = %q", selector, value)))
	}
	const churn, both = "main > details:nth-of-type(1)", "main > details:nth-of-type(3)"

	tab.Do(chromedp.EmulateViewport(1100, 700), chromedp.Navigate("http://"+server.address))
	fill("#unlock input", "wrong")
	wantText(t, submit("#unlock", ".error"), "That is not the token.")
	fill("#unlock input", "s3cret")
	wantText(t, submit("#unlock", churn), markupColumn, "<i>")

	fill(churn+" [data-column=age]", "many")
	wantText(t, submit(churn, churn+" [data-column=age][aria-invalid]"), `"many" is not a number`)
	fill(churn+" [data-column=age]", "25")
	fill(churn+" [data-column=account]", longAccount)
	fill(churn+" [data-column^='<img']", "free")
	p := must(models()["churn"].Predict(row(25, "free")))
	wantText(t, submit(churn, churn+" h2"), "churned: "+markupLabel, fmt.Sprintf("%.1f%%", 100*p.Probabilities[markupLabel]), "age = 25")

	tab.Do(chromedp.Click(css(both + " summary")))
	fill(both+" [data-column=age]", "")
	wantText(t, submit(both, both+" h2"), "spend: ", "90% interval", "age: a missing value")
	tab.Keep("page.png", chromedp.FullScreenshot(100))

	tab.Do(chromedp.EmulateViewport(360, 700))
	tab.Keep("page-phone.png", chromedp.FullScreenshot(100))
	if browser.Get(tab, chromedp.Evaluate[bool]("document.documentElement.scrollWidth > innerWidth")) {
		t.Error("the page is wider than a phone")
	}
	if n := browser.Get(tab, chromedp.Evaluate[int]("document.querySelectorAll('img, i, #injected').length")); n > 0 {
		t.Errorf("names became %d elements", n)
	}
}
