package main

import (
	"context"
	"os"

	"github.com/spf13/pflag"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/driver/registry"
	"github.com/packcook/packcook/internal/js"
	"github.com/packcook/packcook/internal/producer/plugin"
	"github.com/packcook/packcook/pack/authored"
)

func defineStdioFlag(f *buildFlags, flags *pflag.FlagSet) {
	const usage = "talk to the program that started this one, such as the Vite plugin; implies --json"
	flags.BoolVar(&f.stdio, "stdio", false, usage)
}

type orderHandler = func(order *authored.Object)

// connect lets the program that started this one offer importers and cookers, and give orders. The context ends when
// it hangs up. Without --stdio there is no such host.
func (f *buildFlags) connect(ctx context.Context, out *printer, obey orderHandler) (context.Context, *js.Host) {
	if !f.stdio {
		return ctx, nil
	}
	host := js.NewHost(os.Stdin, out.stdout)
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		_ = host.Listen(obey) // whatever the cause, nobody is left to tell
	}()
	return ctx, host
}

// startPlugins returns options that have all of the project's producers. Unless it fails, it also returns the function
// that stops their processes. inline may be nil.
func startPlugins(ctx context.Context, settings config.Config, inline *js.Host) (config.Options, func(), error) {
	opened := registry.New(settings.Project, settings.Runtime, plugin.Hooks{Inline: inline})
	if err := opened.Start(ctx); err != nil {
		opened.Close()
		return config.Options{}, nil, err
	}
	settings.Producers = opened.Producers
	settings.Cookers = opened.Cookers
	return settings.Options, opened.Close, nil
}
