package e2e

import (
	"path/filepath"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// browse uses the report as a person would, and returns what it saw.
const browse = `
const args = [
  '--disable-gpu', '--disable-quic', '--no-first-run',
  '--disable-background-networking', '--disable-component-update', '--disable-sync',
];
const browser = await require('playwright-core').chromium.launch({ executablePath: input.chromium, args });
const page = await browser.newPage();
const seen = { problems: [] };
page.on('pageerror', (error) => seen.problems.push(error.message));
page.on('console', (message) => seen.problems.push(message.text()));
page.on('request', (request) => /^(file|data):/.test(request.url()) || seen.problems.push(request.url()));
await page.goto('file://' + input.page);
const names = () => page.locator('#rows .link').allTextContents();
seen.rows = (await names()).length;
const views = page.locator('#views button');
seen.views = await views.evaluateAll((all) => all.map((button) => button.lastChild.textContent));
await page.fill('#search', 'A.PNG texture');
await page.click('#rows .link');
seen.thumbnail = await page.locator('#details img').evaluate((image) => image.naturalWidth);
await page.click('#details .link');
seen.user = await page.textContent('#details h2');
await page.fill('#search', '');
await page.click('#map button[title^="copies"]');
seen.folder = await names();
await page.click('text=changed since the baseline');
seen.changes = await page.locator('#rows td:last-child').allTextContents();
await browser.close();
return seen;`

func TestReportInChromium(t *testing.T) {
	const hostile = `</script><img src=x onerror="console.log(1)"><!--`
	chromium := filepath.Join(Installed(t, "chromium"), "chromium")
	material := Material(3, Object{"baseColorTexture": Object{"texture": 0}}, GUID(1))
	material["name"] = hostile
	var many []Object
	for n := range 20_000 {
		many = append(many, Asset(100+n, "prop", Object{}))
	}
	files := releasable()
	files["assets/m.pack.json"] = Pack(material, Asset(6, "scene", Object{"entities": []any{}}, GUID(3)))
	files["assets/many.pack.json"] = Pack(many...)
	addTexture(files, "assets/copies/c.png", 7, PNG(8, 2))
	addTexture(files, "assets/copies/d.png", 8, PNG(100, 2))
	s := newStudio(t, files, "--target", "studio-0.3")
	s.passes("gate", "--write-baseline", "baseline.json")
	s.edit(Files{"assets/a.png": PNG(8, 7)})
	s.passes("build", "--target", "studio-0.3")
	s.passes("report", "--baseline", "baseline.json")
	want := Object{
		"problems":  []any{},
		"rows":      200,
		"thumbnail": 8,
		"user":      hostile,
		"folder":    []string{"d.png", "c.png"},
		"changes":   []string{"changed: source"},
		"views": []string{
			"20008 assets", "20005 that no scene reaches", "2 that share content", "1 changed since the baseline",
		},
	}
	got := Node[Object](t, browse, Object{"chromium": chromium, "page": s.path("pack-report.html")})
	if !Near(got, want, 0) {
		t.Errorf("got %s", JSON(got))
	}
}
