package main

import (
	"cmp"
	"context"
	"os"

	"github.com/spf13/pflag"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/driver/host"
	"github.com/packcook/packcook/internal/driver/registry"
	"github.com/packcook/packcook/internal/js"
	"github.com/packcook/packcook/internal/producer/plugin"
	"github.com/packcook/packcook/pack/authored"
)

func defineStdioFlag(f *buildFlags, flags *pflag.FlagSet) {
	const usage = "talk to the program that started this one, such as the Vite plugin; implies --json"
	flags.BoolVar(&f.stdio, "stdio", false, usage)
	flags.Func("host", "with --stdio, the options of that program, as `JSON`", func(text string) (err error) {
		f.hostOptions, err = host.ParseOptions(text)
		return err
	})
}

type orderHandler = func(order *authored.Object)

// connect lets the program that started this one offer importers and cookers, and give orders. The context ends when
// it hangs up. Without --stdio there is no such host.
func (f *buildFlags) connect(ctx context.Context, out *printer, obey orderHandler) context.Context {
	if !f.stdio {
		return ctx
	}
	connection := js.NewHost(os.Stdin, out.stdout)
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		_ = connection.Listen(obey) // whatever the cause, nobody is left to tell
	}()
	// A host that states options names its own cache, or has none.
	options := cmp.Or(f.hostOptions, &host.Options{BuildCacheRoot: defaultCacheRoot()})
	f.host = host.New(ctx, connection, *options)
	return ctx
}

// startPlugins returns options that have all of the project's producers. Unless it fails, it also returns the function
// that stops their processes. parent may be nil.
func startPlugins(ctx context.Context, settings config.Config, parent *host.Host) (config.Options, func(), error) {
	var hooks plugin.Hooks
	if parent != nil {
		hooks.Inline = parent.Host
	}
	if len(settings.Runtime.Plugins) > 0 && settings.BuildCacheRoot != "" {
		notes, closeNotes := registry.OpenNotes(ctx, settings.BuildCacheRoot)
		defer closeNotes()
		hooks.Notes = notes
	}
	opened := registry.New(settings.Project, settings.Runtime, hooks)
	err := opened.Start(ctx)
	if parent != nil {
		parent.TellInputs(settings.Project, opened.Code())
	}
	if err != nil {
		opened.Close()
		return config.Options{}, nil, err
	}
	settings.Producers = opened.Producers
	settings.Cookers = opened.Cookers
	return settings.Options, opened.Close, nil
}
