package ui

// This file finds the URLs in a UI, in the places where the runtime looks for them.

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// A link is a URL in a text, or a construct that names files in a way that the runtime refuses.
type link struct {
	url string
	// refused names the construct, and is "" for a URL.
	refused string
	// offset is where the link starts in its file, or else the tag that has it.
	offset int
}

// htmlLinks returns the links of a fragment, with those of its style sheets and style attributes.
func htmlLinks(text []byte) (links []link) {
	tokens := html.NewTokenizer(bytes.NewReader(text))
	inStyle := false
	for offset := 0; tokens.Next() != html.ErrorToken; {
		length := len(tokens.Raw())
		token := tokens.Token()
		if inStyle && token.Type == html.TextToken {
			for _, found := range cssLinks(token.Data) {
				found.offset += offset
				links = append(links, found)
			}
		}
		inStyle = token.Type == html.StartTagToken && token.Data == "style"
		for _, attribute := range token.Attr {
			for _, found := range attributeLinks(attribute) {
				found.offset = offset
				links = append(links, found)
			}
		}
		offset += length
	}
	return links
}

func attributeLinks(attribute html.Attribute) []link {
	switch attribute.Key {
	case "src", "href", "xlink:href", "poster":
		if attribute.Val != "" {
			return []link{{url: attribute.Val}}
		}
	case "srcset":
		return []link{{refused: "srcset"}}
	case "style":
		return cssLinks(attribute.Val)
	}
	return nil
}

const cssString = `"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`

// cssToken matches a url(), whose argument it captures, and @import. It also matches comments, strings and other
// names, so that nothing inside one of those is taken for a link.
var cssToken = regexp.MustCompile(`(?is)/\*.*?(?:\*/|$)|` + cssString +
	`|url\(\s*(` + cssString + `|(?:[^\s)\\]|\\[0-9a-f]{1,6}\s?|\\.)*)\s*\)|@?[\w-]+`)

func cssLinks(text string) (links []link) {
	for _, match := range cssToken.FindAllStringSubmatchIndex(text, -1) {
		start, end, argumentStart, argumentEnd := match[0], match[1], match[2], match[3]
		if argumentStart >= 0 {
			links = append(links, link{url: cssText(text[argumentStart:argumentEnd]), offset: start})
		} else if strings.EqualFold(text[start:end], "@import") {
			links = append(links, link{refused: "@import", offset: start})
		}
	}
	return links
}

var cssEscape = regexp.MustCompile(`(?is)\\(?:[0-9a-f]{1,6}\s?|.)`)

// cssText returns what the argument of a url() stands for.
func cssText(argument string) string {
	if len(argument) >= 2 && strings.IndexByte(`"'`, argument[0]) >= 0 {
		argument = argument[1 : len(argument)-1]
	}
	return cssEscape.ReplaceAllStringFunc(argument, func(escape string) string {
		if code, err := strconv.ParseInt(strings.TrimSpace(escape[1:]), 16, 32); err == nil {
			return string(rune(code))
		}
		return strings.TrimPrefix(escape[1:], "\n")
	})
}
