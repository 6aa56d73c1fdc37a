package script

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/format/wording"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// answer serves a call from the harness. An error ends the run, and the script cannot catch it.
func (r *run) answer(call *authored.Object) (*authored.Object, error) {
	switch call.Text("op") {
	case "define":
		return r.define(call.Object("definition")), nil
	case "derive":
		return r.derive(call), nil
	case "read":
		return r.readAsset(call.Get("guid"))
	case "file":
		return r.readFile(call.Text("path"))
	case "print":
		r.print(call)
	case "finish":
		r.outcome = call
	case "tooLarge":
		return nil, errMemory
	}
	return authored.NewObject(), nil
}

// print turns a line from console into a diagnostic, so that a cached cook shows it too.
func (r *run) print(call *authored.Object) {
	if !r.Checker.Takes(pack.Info) {
		return
	}
	// The text is cloned because it shares the memory of the whole frame.
	line := &pack.Diagnostic{Code: diag.Console, Severity: pack.Info, Message: strings.Clone(call.Text("text"))}
	r.reportInScript(r.bundle.PlaceByStack(line, call.Text("stack")))
}

// derive answers AssetGuid.derive with the GUID, or else with what the arguments should have been.
func (r *run) derive(call *authored.Object) *authored.Object {
	packageID, isID := authored.GUID(call.Get("packageId"))
	guid, isKey := pack.Derive(packageID, call.Text("sourceKey"))
	if !isID || !isKey {
		return authored.NewObject("expected", "a packageId and "+wording.SourceKeyForm)
	}
	r.Derived(guid, packageID)
	return authored.NewObject("guid", authored.GUIDBytes(guid))
}

// readAsset answers readByGuid with the asset, or else with a text that names what was not found.
func (r *run) readAsset(argument any) (*authored.Object, error) {
	guid, isGUID := authored.GUID(argument)
	if !isGUID {
		return authored.NewObject("text", authored.Describe(argument)), nil
	}
	r.assetsRead[guid] = true

	r.clock.pause()
	asset, err := r.ReadAsset(guid)
	r.clock.resume()

	if errors.Is(err, fs.ErrNotExist) {
		return authored.NewObject("text", guid), nil
	}
	if err != nil {
		return nil, err
	}
	return authored.NewObject("asset", asset), nil
}

// readFile answers node:fs with a file's bytes, or with nothing if there is no such file.
func (r *run) readFile(name string) (*authored.Object, error) {
	data, err := r.bundle.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		if path, inProject := r.bundle.PathOf(name); inProject {
			return authored.NewObject(), r.ConfirmAbsent(path)
		}
		return authored.NewObject(), nil
	}
	if err != nil {
		return nil, err
	}
	return authored.NewObject("data", authored.Binary{Class: authored.Uint8, Data: data}), nil
}
