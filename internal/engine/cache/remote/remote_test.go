package remote

// The tests of this file run against each protocol.

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	repb "github.com/bazelbuild/remote-apis/build/bazel/remote/execution/v2"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/testkit/cacheserver"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// TestMain makes the test binary a credential helper too, whose token is another at each run.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "get" {
		log := Must(os.OpenFile("runs", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666))
		Must(log.WriteString("."))
		fmt.Printf(`{"headers": {"x-token": ["token%d"]}}`, Must(log.Stat()).Size())
		return
	}
	os.Exit(m.Run())
}

// A rig is a server, and the way to it.
type rig struct {
	*cacheserver.Server
	t      *testing.T
	scheme string
	Options
}

func eachProtocol(t *testing.T, test func(t *testing.T, r *rig)) {
	for _, scheme := range []string{"http", "grpc"} {
		t.Run(scheme, func(t *testing.T) {
			t.Parallel()
			r := &rig{Server: cacheserver.New(), t: t, scheme: scheme, Options: Options{Timeout: time.Minute}}
			r.Instance = "team/game"
			test(t, r)
		})
	}
}

func (r *rig) serve(listener net.Listener, security *tls.Config) (stop func()) {
	r.URL, stop = r.Serve(listener, r.scheme, security)
	r.t.Cleanup(stop)
	return stop
}

// open returns a new client, which hardly pauses between tries. It starts the server if that is not running.
func (r *rig) open() *Client {
	if r.URL == "" {
		r.serve(cacheserver.Listen(), nil)
	}
	c := Must(Open(r.t.Context(), r.Options))
	c.link.firstPause = time.Millisecond
	r.t.Cleanup(c.Close)
	return c
}

// failWith answers each request with the next code, while there are any.
func (r *rig) failWith(sequence ...codes.Code) {
	var next atomic.Int32
	r.Intercept(func(context.Context, cacheserver.Request) error {
		if i := int(next.Add(1)) - 1; i < len(sequence) {
			return status.Error(sequence[i], "the token is secret")
		}
		return nil
	})
}

func noise(size int, seed byte) pack.File {
	data := make([]byte, size)
	Must(mathrand.NewChaCha8([32]byte{seed}).Read(data))
	return pack.NewFile(data, ".bin")
}

func entryOf(name string, files ...pack.File) ddc.Entry {
	return ddc.Entry{Key: ddc.NewKey(name), Manifest: []byte(name), Files: files}
}

func nothingAtHand(pack.FileInfo) []byte { return nil }

// fetch returns an error unless the server gives back an entry exactly.
func fetch(ctx context.Context, c *Client, want ddc.Entry) error {
	found, err := c.Find(ctx, want.Key)
	if err == nil {
		err = found.Download(ctx, nothingAtHand)
	}
	if err != nil {
		return err
	}
	same := bytes.Equal(found.Manifest, want.Manifest) && len(found.Files) == len(want.Files)
	for i := 0; same && i < len(want.Files); i++ {
		same = found.Files[i].FileInfo == want.Files[i].FileInfo && bytes.Equal(found.Files[i].Data, want.Files[i].Data)
	}
	if !same {
		return errors.New("another entry came back")
	}
	return nil
}

func wantKind(t *testing.T, err, kind error) {
	t.Helper()
	if !errors.Is(err, kind) || strings.Contains(fmt.Sprint(err), "secret") {
		t.Fatalf("want %v, got %v", kind, err)
	}
}

func TestAnEntryComesBackWhole(t *testing.T) {
	eachProtocol(t, func(t *testing.T, r *rig) {
		r.MaxBatchBytes = 50_000
		entry := entryOf("a", noise(0, 0), noise(10, 1), noise(5<<20, 2), noise(50_000, 3), noise(50_000, 3))
		for seed := range byte(20) {
			entry.Files = append(entry.Files, noise(9000, seed))
		}
		c := r.open()
		wantKind(t, fetch(t.Context(), c, entry), ddc.ErrNotFound)
		Check(c.Put(t.Context(), entry))
		before := r.Requests()
		Check(fetch(t.Context(), c, entry))
		if requests := r.Requests() - before; r.scheme == "grpc" && requests > 8 {
			t.Errorf("the small blobs were not batched: %d requests", requests)
		}
	})
}

func TestBothProtocolsShareEntries(t *testing.T) {
	server := cacheserver.New()
	overGRPC := &rig{Server: server, t: t, scheme: "grpc"}
	overHTTP := &rig{Server: server, t: t, scheme: "http"}
	entry := entryOf("a", noise(9000, 1))
	Check(overGRPC.open().Put(t.Context(), entry))
	Check(fetch(t.Context(), overHTTP.open(), entry))
}

func TestEachBlobTravelsOnce(t *testing.T) {
	eachProtocol(t, func(t *testing.T, r *rig) {
		shared := []pack.File{noise(5000, 1), noise(2<<20, 2)}
		together := func(first int, work func(ddc.Entry) error) {
			var all sync.WaitGroup
			for n := first; n < first+20; n++ {
				all.Go(func() { Check(work(entryOf(fmt.Sprint(n), shared...))) })
			}
			all.Wait()
		}
		for _, first := range []int{0, 20} {
			machine := r.open()
			together(first, func(entry ddc.Entry) error { return machine.Put(t.Context(), entry) })
		}
		for hash, times := range r.Received() {
			if times != 1 {
				t.Errorf("%s was sent %d times", hash, times)
			}
		}
		reader := r.open()
		together(10, func(entry ddc.Entry) error { return fetch(t.Context(), reader, entry) })
		if fetched, _ := reader.Bytes(); fetched > 2<<20+20_000 {
			t.Errorf("%d bytes were fetched", fetched)
		}
	})
}

func TestWhatMayPassIsTriedFiveTimesMore(t *testing.T) {
	eachProtocol(t, func(t *testing.T, r *rig) {
		entry := entryOf("a", noise(2<<20, 1))
		c := r.open()
		Check(c.Put(t.Context(), entry))
		passing := []codes.Code{codes.Unavailable, codes.ResourceExhausted, codes.Internal, codes.Unavailable, codes.Unknown}
		// The failures meet each request of an upload and of a download in turn.
		for healthy := range 5 {
			r.Tamper(func(blobs map[string][]byte, _ map[string]*repb.ActionResult) { clear(blobs) })
			c.Forget()
			sequence := append(make([]codes.Code, healthy), passing...)
			r.failWith(sequence...)
			Check(c.Put(t.Context(), entry))
			r.failWith(sequence...)
			Check(fetch(t.Context(), c, entry))
		}
		r.failWith(append(passing, codes.Unavailable)...)
		wantKind(t, fetch(t.Context(), c, entry), ErrBusy)
		r.failWith(codes.InvalidArgument)
		wantKind(t, fetch(t.Context(), c, entry), ErrRefused)
		r.failWith(codes.Unauthenticated)
		wantKind(t, fetch(t.Context(), c, entry), ErrDenied)
	})
}

func TestARefusedBlobCostsOnlyItsEntry(t *testing.T) {
	eachProtocol(t, func(t *testing.T, r *rig) {
		r.MaxBlobBytes = 100_000
		c := r.open()
		large, small := noise(200_000, 1), noise(9000, 2)
		wantKind(t, c.Put(t.Context(), entryOf("a", small, large)), ErrRefused)
		wantKind(t, fetch(t.Context(), c, entryOf("a")), ddc.ErrNotFound)
		Check(c.Put(t.Context(), entryOf("b", small)))
		Check(fetch(t.Context(), c, entryOf("b", small)))
	})
}

func TestAReadOnlyServerDeniesUploads(t *testing.T) {
	eachProtocol(t, func(t *testing.T, r *rig) {
		r.ReadOnly = true
		wantKind(t, r.open().Put(t.Context(), entryOf("a", noise(9000, 1))), ErrDenied)
		if len(r.Received()) > 0 {
			t.Error("blobs were sent all the same")
		}
	})
}

func TestAnUploadHealsDamage(t *testing.T) {
	eachProtocol(t, func(t *testing.T, r *rig) {
		for _, size := range []int{10, 9000, 2 << 20} {
			entry := entryOf(fmt.Sprint(size), noise(size, 1))
			for name, harm := range map[string]func(blobs map[string][]byte, hash string){
				"lost":    func(blobs map[string][]byte, hash string) { delete(blobs, hash) },
				"changed": func(blobs map[string][]byte, hash string) { blobs[hash] = make([]byte, len(blobs[hash])) },
				"longer":  func(blobs map[string][]byte, hash string) { blobs[hash] = append(blobs[hash], 0) },
			} {
				Check(r.open().Put(t.Context(), entry))
				outputs := r.Result(actionOf(entry.Key).message()).OutputFiles
				r.Tamper(func(blobs map[string][]byte, _ map[string]*repb.ActionResult) {
					harm(blobs, outputs[len(outputs)-1].Digest.Hash)
				})
				c := r.open()
				if name == "lost" && Must(c.Has(t.Context(), entry.Key)) {
					t.Error("an entry with a lost blob counts as there")
				}
				wantKind(t, fetch(t.Context(), c, entry), ErrDamaged)
				Check(c.Put(t.Context(), entry))
				Check(fetch(t.Context(), c, entry))
				if !Must(c.Has(t.Context(), entry.Key)) {
					t.Error("a whole entry counts as missing")
				}
			}
		}
	})
}

func TestAnEntryMustHaveItsKeyAndPlainNames(t *testing.T) {
	eachProtocol(t, func(t *testing.T, r *rig) {
		c := r.open()
		entry := entryOf("a", noise(10, 1))
		Check(c.Put(t.Context(), entry))
		Check(r.AddResult(actionOf(ddc.NewKey("b")).message(), r.Result(actionOf(entry.Key).message())))
		entry.Files[0].Name = "../outside"
		Check(c.Put(t.Context(), entry))
		for _, key := range []string{"a", "b"} {
			wantKind(t, fetch(t.Context(), c, entryOf(key)), ErrDamaged)
		}
	})
}

func TestASilentServerCostsOneWait(t *testing.T) {
	eachProtocol(t, func(t *testing.T, r *rig) {
		r.Timeout = 200 * time.Millisecond
		r.Intercept(func(ctx context.Context, _ cacheserver.Request) error {
			<-ctx.Done()
			return ctx.Err()
		})
		wantKind(t, fetch(t.Context(), r.open(), entryOf("a")), errStalled)
		if r.Requests() > 2 { // One is for the capabilities.
			t.Errorf("it got %d requests", r.Requests())
		}
	})
}

func TestAServerThatStartsAgainIsFound(t *testing.T) {
	eachProtocol(t, func(t *testing.T, r *rig) {
		listener := cacheserver.Listen()
		stop := r.serve(listener, nil)
		c := r.open()
		entry := entryOf("a")
		Check(c.Put(t.Context(), entry))
		stop()
		wantKind(t, fetch(t.Context(), r.open(), entry), ErrUnreachable)
		if fetch(t.Context(), c, entry) == nil {
			t.Fatal("a server that is down gave an entry")
		}
		r.serve(Must(net.Listen("tcp", listener.Addr().String())), nil)
		c.link.firstPause = 200 * time.Millisecond
		Check(fetch(t.Context(), c, entry))
	})
}

// newIdentity writes a certificate for 127.0.0.1 that is its own authority, and its key, as Windows saves a text.
func newIdentity(t *testing.T) (name string, pair tls.Certificate) {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	Check(err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	certificate := Must(x509.CreateCertificate(rand.Reader, template, template, public, private))
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	key := &pem.Block{Type: "PRIVATE KEY", Bytes: Must(x509.MarshalPKCS8PrivateKey(private))}
	text = append(text, pem.EncodeToMemory(key)...)
	name = filepath.Join(t.TempDir(), "identity.pem")
	Check(os.WriteFile(name, []byte("\ufeff"+strings.ReplaceAll(string(text), "\n", "\r\n")), 0o600))
	return name, Must(tls.X509KeyPair(text, text))
}

func TestAPrivateAuthorityAndAClientCertificate(t *testing.T) {
	eachProtocol(t, func(t *testing.T, r *rig) {
		authority, serverPair := newIdentity(t)
		client, clientPair := newIdentity(t)
		security := &tls.Config{
			Certificates: []tls.Certificate{serverPair},
			ClientAuth:   tls.RequireAndVerifyClientCert,
			ClientCAs:    x509.NewCertPool(),
		}
		security.ClientCAs.AddCert(clientPair.Leaf)
		r.scheme += "s"
		r.serve(cacheserver.Listen(), security)
		entry := entryOf("a", noise(9000, 1))
		err := r.open().Put(t.Context(), entry)
		if !errors.Is(err, ErrUnreachable) || !strings.Contains(err.Error(), "certificate") {
			t.Fatalf("an unknown authority gave %v", err)
		}
		r.Access = []config.RemoteAccess{{Authority: authority}}
		if r.open().Put(t.Context(), entry) == nil || r.Requests() > 0 {
			t.Fatal("it got in with no certificate")
		}
		r.Access = append(r.Access, config.RemoteAccess{ClientCertificate: client})
		Check(r.open().Put(t.Context(), entry))
		Check(fetch(t.Context(), r.open(), entry))
	})
}

func TestEveryRequestHasItsHeadersAndARejectedTokenIsRenewed(t *testing.T) {
	eachProtocol(t, func(t *testing.T, r *rig) {
		var valid atomic.Value
		r.Intercept(func(_ context.Context, request cacheserver.Request) error {
			got := fmt.Sprint(request.Header("x-api-key"), request.Header("x-token"))
			if got != fmt.Sprintf("[a=b] [%s]", valid.Load()) {
				return status.Error(codes.Unauthenticated, "")
			}
			return nil
		})
		r.Project = t.TempDir()
		r.Access = []config.RemoteAccess{{Headers: []string{"X-Api-Key=a=b"}, CredentialHelper: Must(os.Executable())}}
		c := r.open()
		entry := entryOf("a", noise(9000, 1), noise(2<<20, 2))
		valid.Store("token1")
		Check(c.Put(t.Context(), entry))
		valid.Store("token2")
		Check(fetch(t.Context(), c, entry))
		valid.Store("none")
		wantKind(t, fetch(t.Context(), c, entry), ErrDenied)
		if runs := Must(os.ReadFile(filepath.Join(r.Project, "runs"))); len(runs) != 3 {
			t.Errorf("the helper ran %d times", len(runs))
		}
	})
}

func TestABadURLIsExplainedWithoutItsSecrets(t *testing.T) {
	for server, want := range map[string]string{
		"ftp://x":                `--remote-cache "ftp://x": the scheme must be grpcs, grpc, https or http`,
		"s3://me:secret@x":       "the scheme must be",
		"https://x?token=secret": "no query",
		"https://me:12/secret@x": "%2F",
		"https://me:secret x@x":  "not a valid URL",
		"grpcs:x":                "must name a host",
	} {
		_, err := Open(t.Context(), Options{URL: server})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", server, err)
		}
	}
}
