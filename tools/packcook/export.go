package main

import (
	"io"

	"github.com/spf13/pflag"
)

var archiveCommand = releaseCommand(command{
	name:    "archive",
	summary: "pack a release into a reproducible .tar.zst",
	help: `Verifies a release, and packs its index and exactly the files that it names.

Examples:
  packcook archive --out game.tar.zst
  tar --zstd -xmf game.tar.zst -C public`,
}, needs{}, func(flags *pflag.FlagSet) answer {
	name := flags.String("out", "pack.tar.zst", "the `FILE` to write")
	return func(q *inquiry) (int, error) { return q.archive(*name) }
})

func (q *inquiry) archive(name string) (int, error) {
	diagnostics, err := q.Verify(q.ctx, q.settings.ExternalGUIDs)
	if err != nil {
		return 0, err
	}
	if diagnostics.Blocked() {
		return q.out.reject(diagnostics), nil
	}
	return q.export(name, func(w io.Writer) error { return q.Archive(q.ctx, w) })
}

type exportReport struct {
	outcome
	Out string `json:"out"`
}

func (q *inquiry) export(name string, write func(io.Writer) error) (int, error) {
	if err := q.save(name, write); err != nil {
		return 0, err
	}
	result := exportReport{outcome: outcomeOf(nil), Out: name}
	return q.out.finish(result.outcome, result, "Wrote "+name+", of "+plural(len(q.Assets), "asset")+"."), nil
}
