package pack

import (
	"fmt"

	"github.com/packcook/packcook/pack/jsondoc"
)

// SpoiledText returns a diagnostic if a text input has a merge conflict or is not text, and otherwise nil.
func SpoiledText(code Code, name string, text []byte) *Diagnostic {
	spoiled := jsondoc.Spoiled(text)
	if spoiled == nil {
		return nil
	}
	subject := fmt.Sprintf("%s, line %d", name, spoiled.Line)
	fault := Fault(code, subject, "plain text", spoiled.Cause, "repair the text, and save it as UTF-8")
	return fault.Saying("%s: the text has %s", subject, spoiled.Cause)
}
