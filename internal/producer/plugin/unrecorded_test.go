package plugin_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestWhatCannotBeRecordedIsNotCached(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(server.Close)
	deeds := map[string]string{
		"new (require('worker_threads').Worker)('', { eval: true }).threadId":  "starts a worker",
		"require('child_process').execSync('echo')":                            "starts another program",
		"require('util').promisify(require('child_process').exec)('echo')":     "starts another program",
		"attempt(() => require('./addon.node'))":                               "loads a native addon",
		"fetch('" + server.URL + "')":                                          "calls fetch",
		"new Promise((got) => require('http').get('" + server.URL + "', got))": "uses the network",
		"fs.statfsSync('.').bsize":                                             "calls fs.statfsSync",
		"fs.globSync?.('*') ?? fs.statfsSync('.')":                             "calls fs.",
		"fs.promises.writeFile('log', '')":                                     "calls fs.writeFile",
		"fs.statSync('tools').atimeMs":                                         "reads the time",
		"fs.readFileSync('/dev/null')":                                         "reads /dev/null",
		"Date.now()":                                                           "reads the clock",
		"new Date()":                                                           "reads the clock",
		"performance.now()":                                                    "reads the clock",
		"process.hrtime.bigint()":                                              "reads the clock",
		"Math.random()":                                                        "uses random numbers",
		"crypto.randomUUID()":                                                  "uses random numbers",
		"require('crypto').getRandomValues(new Uint8Array(1))":                 "uses random numbers",
		"require('util').promisify(require('crypto').randomBytes)(1)":          "calls crypto.randomBytes",
		"(await import('node:os')).hostname()":                                 "calls os.hostname",
		"process.pid":                                                          "reads process.pid",
		"process.memoryUsage().rss":                                            "calls process.memoryUsage",
		"(await import('node:vm')).runInNewContext('Date.now()')":              "imports node:vm",
		"require('module').register('data:text/javascript,', import.meta.url)": "calls module.register",
	}
	eachNode(t, func(t *testing.T, node string) {
		for value, deed := range deeds {
			t.Run(deed, func(t *testing.T) {
				t.Parallel()
				g := newGame(t, node, cookerOf("", value), Files{"tools/addon.node": ""})
				g.start().cooks(1)
				if explained := g.cooks(1); !strings.Contains(explained, "the plugin tools/p.mjs "+deed) {
					t.Errorf("for %s, --explain says %s", value, explained)
				}
			})
		}
	})
}

func TestPureWorkIsCached(t *testing.T) {
	const before = `import { createHash } from 'node:crypto'; import { Worker } from 'node:worker_threads';
		import { spawn } from 'node:child_process'; import os from 'node:os'; import zlib from 'node:zlib';`
	const value = `Promise.all([
		createHash('sha256').update('a').digest('hex'), crypto.subtle.digest('SHA-1', Buffer.from('a')),
		require('util').promisify(zlib.gzip)('a'), require('timers/promises').setTimeout(1),
		new Date(5).toISOString(), new Date(0) instanceof Date, 'a'.localeCompare('b'), structuredClone({}),
		new TextDecoder().decode(), new Response('a').text(), os.EOL, process.platform, process.versions.node,
		console.time(), console.timeEnd(), console.error(new Error('only a warning')),
	])`
	eachNode(t, func(t *testing.T, node string) {
		g := newGame(t, node, cookerOf(before, value), nil)
		g.start().cooks(1)
		g.start().cooks(0)
	})
}

func TestACacheIdentityVouchesOnlyForWhatCannotBeRecorded(t *testing.T) {
	// This is how a plugin usually runs a tool: through files in a folder that it then removes.
	const before = `const { execSync } = require('child_process');
		extra.cacheIdentity = () => String(execSync('cat version'));
		function convert() {
			const folder = fs.mkdtempSync(require('os').tmpdir() + '/tool');
			fs.writeFileSync(folder + '/in', fs.readFileSync('data'));
			execSync('cat in in > out', { cwd: folder });
			try { return fs.readFileSync(folder + '/out'); } finally { fs.rmSync(folder, { recursive: true }); }
		}`
	g := newGame(t, Program(t, "node"), cookerOf(before, "convert()"), Files{"version": "1", "data": "a"})
	g.start().cooks(1)
	g.start().cooks(0)
	g.write(Files{"version": "2"})
	g.start().cooks(1)
	g.write(Files{"data": "b"})
	g.start().cooks(1)
	g.ships(0, "bb")
}

func TestOneCookThatCannotBeRecordedLeavesTheOthersCached(t *testing.T) {
	files := Files{}
	for n := range 6 {
		files[fmt.Sprintf("assets/%d.pack.json", n)] = row(n, Object{"timed": n == 0})
	}
	g := newGame(t, Program(t, "node"), cookerOf("", "source.timed && Date.now()"), files)
	g.Jobs = 1
	g.start().cooks(6)
	g.start().cooks(1)
}

func TestWhatCouldNotBeRecordedMayBeRemembered(t *testing.T) {
	files := Files{}
	for n := range 6 {
		files[fmt.Sprintf("assets/%d.pack.json", n)] = row(n, Object{})
	}
	g := newGame(t, Program(t, "node"), cookerOf("let first;", "first ??= Date.now()"), files)
	g.Jobs = 1
	g.start().cooks(6)
	g.start().cooks(6)
}
