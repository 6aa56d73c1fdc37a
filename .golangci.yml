version: "2"

formatters:
  enable: [gofmt]

linters:
  enable: [depguard, errorlint, forbidigo, gocritic, lll, misspell, nolintlint, revive, unconvert]
  exclusions:
    presets: [std-error-handling]
    rules:
      # Tests read better with the fixture helpers unqualified.
      - { path: _test\.go, text: "dot-imports|ST1001" }
      # That rule is for the code that reads a project, a cache or an output while other programs use them.
      - { linters: [forbidigo], path: _test\.go }
      - linters: [forbidigo]
        path-except: ^(cook|ddc|internal/(author|driver/(build|live|outdir|server)|engine/source|sys/probe))/
  settings:
    errcheck:
      # A diagnostic is an error, but this method only rewords its receiver and returns it.
      exclude-functions: ["(*github.com/packcook/packcook/pack.Diagnostic).Saying"]
    forbidigo:
      forbid:
        - { pattern: ^os\.(Open|ReadFile)$, msg: "on Windows it keeps editors from saving; use internal/sys/disk" }
        - { pattern: ^filepath\.EvalSymlinks$, msg: "it follows no junction; use internal/sys/paths" }
    lll:
      line-length: 120
    # Each rule is one floor, from the bottom up, and names the floors that it may import. See docs/architecture.md.
    depguard:
      rules:
        codecs:
          files: ["**/internal/codec/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/packcook/packcook, desc: this import points the wrong way }
          allow:
            - github.com/packcook/packcook/internal/codec/cursor
            - github.com/packcook/packcook/internal/codec/exr
            - github.com/packcook/packcook/internal/codec/jpeg
            - github.com/packcook/packcook/internal/codec/woff
        sys:
          files: ["**/internal/sys/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/packcook/packcook, desc: this import points the wrong way }
          allow:
            - github.com/packcook/packcook/internal/codec/wire
            - github.com/packcook/packcook/internal/sys
        pack:
          files: ["**/pack/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/packcook/packcook, desc: this import points the wrong way }
          allow:
            - github.com/packcook/packcook/pack
            - github.com/packcook/packcook/internal/format/wording
            - github.com/packcook/packcook/internal/codec
            - github.com/packcook/packcook/internal/sys
        formats:
          files: ["**/catalog/**", "**/ddc/**", "**/internal/format/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/packcook/packcook, desc: this import points the wrong way }
          allow:
            - github.com/packcook/packcook/ddc
            - github.com/packcook/packcook/pack
            - github.com/packcook/packcook/internal/format
            - github.com/packcook/packcook/internal/codec
            - github.com/packcook/packcook/internal/sys
        contract:
          files: ["**/cook/producer/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/packcook/packcook, desc: this import points the wrong way }
          allow:
            - github.com/packcook/packcook/pack
        assets:
          files: ["**/internal/asset/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/packcook/packcook, desc: this import points the wrong way }
            - { pkg: os$, desc: a producer reads only through its Job }
            - { pkg: net/http, desc: a producer reads only through its Job }
            - { pkg: time, desc: a producer has no clock }
          allow:
            - github.com/packcook/packcook/cook/producer
            - github.com/packcook/packcook/internal/asset
            - github.com/packcook/packcook/pack
            - github.com/packcook/packcook/internal/format
            - github.com/packcook/packcook/internal/codec
            - github.com/packcook/packcook/internal/sys
        javascript:
          files: ["**/internal/js/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/packcook/packcook, desc: this import points the wrong way }
          allow:
            - github.com/packcook/packcook/internal/js
            - github.com/packcook/packcook/vite/protocol
            - github.com/packcook/packcook/pack
            - github.com/packcook/packcook/internal/format
            - github.com/packcook/packcook/internal/codec
            - github.com/packcook/packcook/internal/sys
        importers:
          files: ["**/internal/producer/**", "!**/producer/script/**", "!**/producer/plugin/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/packcook/packcook, desc: this import points the wrong way }
            - { pkg: os$, desc: a producer reads only through its Job }
            - { pkg: net/http, desc: a producer reads only through its Job }
            - { pkg: time, desc: a producer has no clock }
          allow:
            - github.com/packcook/packcook/cook/producer
            - github.com/packcook/packcook/internal/asset
            - github.com/packcook/packcook/pack
            - github.com/packcook/packcook/internal/format
            - github.com/packcook/packcook/internal/codec
            - github.com/packcook/packcook/internal/sys
            - github.com/packcook/packcook/internal/producer/gltf/
        # These two run other code, so they have processes and time limits.
        scripts:
          files: ["**/internal/producer/script/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/packcook/packcook, desc: this import points the wrong way }
            - { pkg: os$, desc: a producer reads only through its Job }
            - { pkg: net/http, desc: a producer reads only through its Job }
          allow:
            - github.com/packcook/packcook/cook/producer
            - github.com/packcook/packcook/internal/asset
            - github.com/packcook/packcook/pack
            - github.com/packcook/packcook/internal/format
            - github.com/packcook/packcook/internal/codec
            - github.com/packcook/packcook/internal/sys
            - github.com/packcook/packcook/internal/js
            - github.com/packcook/packcook/internal/producer/script/
        plugins:
          files: ["**/internal/producer/plugin/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/packcook/packcook, desc: this import points the wrong way }
            - { pkg: os$, desc: a producer reads only through its Job }
            - { pkg: net/http, desc: a producer reads only through its Job }
          allow:
            - github.com/packcook/packcook/cook/producer
            - github.com/packcook/packcook/internal/asset
            - github.com/packcook/packcook/pack
            - github.com/packcook/packcook/internal/format
            - github.com/packcook/packcook/internal/codec
            - github.com/packcook/packcook/internal/sys
            - github.com/packcook/packcook/internal/js
            - github.com/packcook/packcook/internal/producer/plugin/
            - github.com/packcook/packcook/vite/protocol
        engine:
          files: ["**/internal/engine/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/packcook/packcook, desc: this import points the wrong way }
          allow:
            - github.com/packcook/packcook/internal/engine
            - github.com/packcook/packcook/catalog
            - github.com/packcook/packcook/cook/config
            - github.com/packcook/packcook/ddc
            - github.com/packcook/packcook/cook/producer
            - github.com/packcook/packcook/internal/asset
            - github.com/packcook/packcook/pack
            - github.com/packcook/packcook/internal/format
            - github.com/packcook/packcook/internal/codec
            - github.com/packcook/packcook/internal/sys
        settings:
          files: ["**/cook/config/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/packcook/packcook, desc: this import points the wrong way }
          allow:
            - github.com/packcook/packcook/cook/producer
            - github.com/packcook/packcook/internal/engine/source
            - github.com/packcook/packcook/internal/asset/setting
            - github.com/packcook/packcook/pack
            - github.com/packcook/packcook/internal/format
            - github.com/packcook/packcook/internal/codec
            - github.com/packcook/packcook/internal/sys
        standard:
          files: ["**/cook/standard/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/packcook/packcook, desc: this import points the wrong way }
          allow:
            - github.com/packcook/packcook/cook/config
            - github.com/packcook/packcook/internal/producer
            - github.com/packcook/packcook/internal/js
            - github.com/packcook/packcook/cook/producer
            - github.com/packcook/packcook/internal/asset
            - github.com/packcook/packcook/pack
            - github.com/packcook/packcook/internal/format
            - github.com/packcook/packcook/internal/codec
            - github.com/packcook/packcook/internal/sys
        author:
          files: ["**/internal/author/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/packcook/packcook, desc: this import points the wrong way }
          allow:
            - github.com/packcook/packcook/internal/author
            - github.com/packcook/packcook/cook/config
            - github.com/packcook/packcook/internal/engine
            - github.com/packcook/packcook/catalog
            - github.com/packcook/packcook/ddc
            - github.com/packcook/packcook/cook/producer
            - github.com/packcook/packcook/internal/asset
            - github.com/packcook/packcook/pack
            - github.com/packcook/packcook/internal/format
            - github.com/packcook/packcook/internal/codec
            - github.com/packcook/packcook/internal/sys
        release:
          files: ["**/internal/release/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/packcook/packcook, desc: this import points the wrong way }
          allow:
            - github.com/packcook/packcook/internal/release
            - github.com/packcook/packcook/cook/config
            - github.com/packcook/packcook/internal/engine
            - github.com/packcook/packcook/catalog
            - github.com/packcook/packcook/ddc
            - github.com/packcook/packcook/cook/producer
            - github.com/packcook/packcook/internal/asset
            - github.com/packcook/packcook/pack
            - github.com/packcook/packcook/internal/format
            - github.com/packcook/packcook/internal/codec
            - github.com/packcook/packcook/internal/sys
        drivers:
          files: ["**/internal/driver/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/packcook/packcook, desc: this import points the wrong way }
          allow:
            - github.com/packcook/packcook/internal/driver
            - github.com/packcook/packcook/internal/release
            - github.com/packcook/packcook/cook/config
            - github.com/packcook/packcook/cook/standard
            - github.com/packcook/packcook/internal/js
            - github.com/packcook/packcook/internal/producer/plugin
            - github.com/packcook/packcook/internal/producer/script
            - github.com/packcook/packcook/internal/engine
            - github.com/packcook/packcook/catalog
            - github.com/packcook/packcook/ddc
            - github.com/packcook/packcook/cook/producer
            - github.com/packcook/packcook/internal/asset
            - github.com/packcook/packcook/pack
            - github.com/packcook/packcook/internal/format
            - github.com/packcook/packcook/internal/codec
            - github.com/packcook/packcook/internal/sys
