version: "2"

formatters:
  enable: [gofmt]

linters:
  enable: [depguard, errorlint, gocritic, misspell, nolintlint, revive, unconvert]
  exclusions:
    presets: [std-error-handling]
    rules:
      # Tests read better with the fixture helpers unqualified.
      - { path: _test\.go, text: "dot-imports|ST1001" }
  settings:
    # Imports point one way. docs/architecture.md has the picture.
    depguard:
      rules:
        codecs:
          files: ["**/internal/codec/**", "**/internal/wire/**", "**/internal/parallel/**", "**/internal/bulk/**", "**/internal/disk/**", "**/internal/protofields/**", "!$test"]
          list-mode: lax
          deny: &ours
            - { pkg: github.com/packcook/packcook, desc: this import points the wrong way }
        pack:
          files: ["**/pack/**", "!$test"]
          list-mode: lax
          deny: *ours
          allow:
            - github.com/packcook/packcook/pack
            - github.com/packcook/packcook/internal/bulk
            - github.com/packcook/packcook/internal/codec/ktx2
            - github.com/packcook/packcook/internal/parallel
            - github.com/packcook/packcook/internal/wire
        stores:
          files: ["**/ddc/**", "**/internal/outdir/**", "**/internal/stamp/**", "!$test"]
          list-mode: lax
          deny: *ours
          allow:
            - github.com/packcook/packcook/pack$
            - github.com/packcook/packcook/ddc$
            - github.com/packcook/packcook/internal/bulk
            - github.com/packcook/packcook/internal/disk
            - github.com/packcook/packcook/internal/parallel
            - github.com/packcook/packcook/internal/protofields
            - github.com/packcook/packcook/internal/stamp
            - github.com/packcook/packcook/internal/wire
        catalog:
          files: ["**/catalog/**", "!$test"]
          list-mode: lax
          deny: *ours
          allow:
            - github.com/packcook/packcook/pack
        cook:
          files: ["**/cook/**", "!**/cook/standard/**", "!**/cook/config/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/packcook/packcook/cook/standard, desc: cook knows no producer }
            - { pkg: github.com/packcook/packcook/internal/producer, desc: cook knows no producer }
            - { pkg: github.com/packcook/packcook/internal/codec, desc: cook knows no file format }
            - { pkg: github.com/packcook/packcook/internal/texture, desc: cook knows no file format }
            - { pkg: github.com/packcook/packcook/internal/worker, desc: cook knows no driver }
            - { pkg: github.com/packcook/packcook/internal/release, desc: cook knows no driver }
            - { pkg: github.com/packcook/packcook/internal/server, desc: cook knows no driver }
        producers:
          files: ["**/internal/producer/**", "**/internal/texture/**", "!**/producer/script/*.go", "!**/producer/plugin/*.go", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/packcook/packcook, desc: "a producer uses only cook, pack and codecs" }
            - { pkg: os, desc: a producer reads only through its Job }
            - { pkg: net/http, desc: a producer reads only through its Job }
            - { pkg: time, desc: a producer has no clock }
          allow:
            - github.com/packcook/packcook/cook$
            - github.com/packcook/packcook/cook/source
            - github.com/packcook/packcook/pack
            - github.com/packcook/packcook/internal/codec
            - github.com/packcook/packcook/internal/parallel
            - github.com/packcook/packcook/internal/texture
            - github.com/packcook/packcook/internal/producer/gltf/
        # These two run other code, so they have processes and time limits.
        hosts:
          files: ["**/producer/script/*.go", "**/producer/plugin/*.go", "**/internal/js/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/packcook/packcook, desc: this import points the wrong way }
            - { pkg: os$, desc: a producer reads only through its Job }
          allow:
            - github.com/packcook/packcook/cook$
            - github.com/packcook/packcook/pack
            - github.com/packcook/packcook/internal/js
            - github.com/packcook/packcook/vite/protocol
            - github.com/packcook/packcook/internal/stamp
            - github.com/packcook/packcook/internal/texture
            - github.com/packcook/packcook/internal/producer/script/
