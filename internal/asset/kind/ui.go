package kind

import (
	"net/url"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// MaxInlineCompanionBytes bounds a companion of a UI that is not streamed, since the loader makes a data URL of it.
const MaxInlineCompanionBytes = 32 << 20

// CompanionTypes gives, by its lowercase extension, the media type that the loader demands of a UI's companion.
var CompanionTypes = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".webp": "image/webp", ".svg": "image/svg+xml",
	".woff2": "font/woff2", ".woff": "font/woff", ".ttf": "font/ttf", ".otf": "font/otf", ".txt": "text/plain",
}

// CompanionType returns "" for a file that cannot be a companion.
func CompanionType(key string) string { return CompanionTypes[strings.ToLower(path.Ext(key))] }

var (
	notInCompanionURL = regexp.MustCompile(`[\\\x00-\x20]`)
	notInCompanionKey = regexp.MustCompile(`^/|[\\:%?#\x00-\x20]`)
)

// CompanionKey returns the artifact key that the runtime looks for when it meets a URL in a UI. That is a path inside
// the folder of the HTML file. It returns "" for a URL that the runtime refuses.
func CompanionKey(link string) string {
	encoded := link
	if end := strings.IndexAny(link, "?#"); end >= 0 {
		encoded = link[:end]
	}
	decoded, err := url.PathUnescape(encoded)
	if err != nil || !utf8.ValidString(decoded) ||
		notInCompanionURL.MatchString(link) || notInCompanionKey.MatchString(decoded) {
		return ""
	}
	key := path.Clean(decoded)
	if key == "." || key == ".." || strings.HasPrefix(key, "../") {
		return ""
	}
	return key
}

func checkUI(s *subject) {
	s.OneOf(s.Payload.Get("guid"), s.Asset.GUID.String())
	for _, name := range []string{"html", "css"} {
		s.Need(s.Payload.Get(name).Type() == jsondoc.String, s.Payload.Get(name), "a string")
	}
	if localization := s.Payload.Get("localization"); localization.Exists() {
		CheckLocalization(s.Checker, localization)
	}
	// The importer of an early SDK names no source. It puts the URLs of the companions into the texts.
	if !s.Payload.Get("sourcePath").Exists() {
		return
	}
	sourcePath := s.Payload.Get("sourcePath")
	if CompanionKey(sourcePath.Text()) == "" {
		s.Fail(sourcePath, `a file name with no white space and none of \ : % ? #`, "rename the HTML file")
	}
	for _, companion := range s.Artifacts {
		if CompanionKey(companion.Key) != companion.Key || CompanionType(companion.Key) != companion.MediaType {
			const expected = "artifacts whose keys are relative paths, with the media types of their extensions"
			s.fault(s.Payload, expected, jsondoc.Quote(companion.Key)+" of type "+companion.MediaType, "")
		}
	}
}

// CheckLocalization tests the translations of a UI, which are in the form of i18next.
func CheckLocalization(c *pack.Checker, localization jsondoc.Value) {
	resources := localization.Get("resources")
	if !c.Object(localization) || !c.Object(resources) {
		return
	}
	language := c.Text(localization.Get("fallbackLng"))
	namespace := c.Text(localization.Get("defaultNS"))
	if language != "" && namespace != "" {
		fallback := resources.Get(language).Get(namespace)
		c.Need(fallback.Exists(), fallback, "the texts that fallbackLng and defaultNS name")
	}
	for _, namespaces := range resources.Members() {
		c.Object(namespaces)
		for _, bundle := range namespaces.Members() {
			c.Object(bundle)
		}
	}
	const mostValues = 100_000
	if countTranslations(c, resources, 0) > mostValues {
		c.Fail(resources, "at most 100,000 texts and groups", "split the UI into several")
	}
}

// countTranslations tests a tree of texts, and counts its values.
func countTranslations(c *pack.Checker, v jsondoc.Value, depth int) int {
	const deepest = 16
	isGroup := v.Type() == jsondoc.Object || v.Type() == jsondoc.Array
	if !c.Need(depth <= deepest, v, "at most 16 levels") || !c.Need(isGroup || v.Type() == jsondoc.String, v, "a string") {
		return 1
	}
	count := 1
	for name, member := range v.Members() {
		isReserved := name == "__proto__" || name == "prototype" || name == "constructor"
		c.Need(!isReserved, member, "another name, since the runtime refuses this one")
		count += countTranslations(c, member, depth+1)
	}
	for _, item := range v.Items() {
		count += countTranslations(c, item, depth+1)
	}
	return count
}
