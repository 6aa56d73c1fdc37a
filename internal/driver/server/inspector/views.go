package inspector

import (
	"errors"
	"image"
	"image/png"
	"mime"
	"strings"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/release/preview"
	"github.com/packcook/packcook/internal/release/raster"
	"github.com/packcook/packcook/internal/release/stage"
	"github.com/packcook/packcook/pack"
)

// These bound the time and the memory of one picture.
const (
	maxFrameSide      = 1600
	maxFrameTriangles = 2_000_000
	frameTextureSide  = 1024
	maxTextHeight     = 512
)

// views are the routes that are about one asset. page/viewers has their callers, and the types of their JSON.
var views = map[string]func(*query) (answer, error){
	"facts":     (*query).facts,
	"thumbnail": (*query).thumbnail,
	"texture":   (*query).texture,
	"loss":      (*query).loss,
	"frame":     (*query).frame,
	"text":      (*query).text,
	"sound":     (*query).sound,
}

// isPlayed reports whether a kind has a viewer, though it has no thumbnail.
func isPlayed(assetKind string) bool {
	return assetKind == kind.Audio || assetKind == kind.AnimationClip
}

type object = map[string]any

func jsonAnswer(value any) answer {
	return answer{content: marshal(value), mediaType: "application/json"}
}

// pictureAnswer does not compress, since that would take longer than sending the picture to a page nearby.
func pictureAnswer(picture *image.NRGBA) answer {
	return answer{content: preview.PNG(picture, png.NoCompression), mediaType: "image/png"}
}

func (q *query) facts() (answer, error) {
	switch {
	case stage.Shows(q.row.Kind):
		return q.stageFacts()
	case q.row.Kind == kind.Font:
		font, err := q.font()
		if err != nil {
			return answer{}, err
		}
		return jsonAnswer(object{"characters": font.Characters()}), nil
	}
	t, err := preview.OpenTexture(q.open(q.row))
	if err != nil {
		return answer{}, err
	}
	return jsonAnswer(object{"width": t.Size.X, "height": t.Size.Y, "levels": t.Levels, "stored": t.Stored}), nil
}

func (q *query) thumbnail() (answer, error) {
	file, mediaType, err := q.thumbnails.File(q.open(q.row))
	if err != nil {
		// The page asks for that of every scene, and one with no mesh is no fault that a browser should log.
		return pictureAnswer(image.NewNRGBA(image.Rect(0, 0, 1, 1))), nil
	}
	return answer{content: file, mediaType: mediaType, lasts: true}, nil
}

func (q *query) texture() (answer, error) {
	level := int(q.number("level", 0, kind.MaxTextureSide))
	if q.values.Get("of") == "difference" {
		return q.difference(level)
	}
	var picture *image.NRGBA
	var err error
	switch {
	case q.values.Get("of") != "source":
		picture, err = q.cooked(level)
	case level == 0:
		// Beside the largest level the source keeps its own size, so that what shrinking lost can be seen too.
		picture, err = q.source(image.Point{})
	default:
		picture, _, err = q.pair(level)
	}
	if err != nil {
		return answer{}, err
	}
	return pictureAnswer(preview.Channels(picture, q.values.Get("channels"))), nil
}

func (q *query) difference(level int) (answer, error) {
	source, cooked, err := q.pair(level)
	if err != nil {
		return answer{}, err
	}
	channels := q.values.Get("channels")
	return pictureAnswer(preview.Difference(preview.Channels(source, channels), preview.Channels(cooked, channels))), nil
}

func (q *query) cooked(level int) (*image.NRGBA, error) {
	t, err := preview.OpenTexture(q.open(q.row))
	if err != nil {
		return nil, err
	}
	return t.Level(level, q.number("stops", -20, 20))
}

// source returns the texture's source at some size, or at its own for the zero size.
func (q *query) source(size image.Point) (*image.NRGBA, error) {
	t, err := q.originals.get(q.State, q.row.GUID, func() (*preview.Texture, error) {
		return q.original(q.request.Context(), q.row)
	})
	if err != nil {
		return nil, err
	}
	if size == (image.Point{}) {
		size = t.Size
	}
	return t.Scaled(size, 0)
}

// pair returns a cooked level, and the source at that size.
func (q *query) pair(level int) (source, cooked *image.NRGBA, err error) {
	if cooked, err = q.cooked(level); err != nil {
		return nil, nil, err
	}
	source, err = q.source(cooked.Rect.Size())
	return source, cooked, err
}

func (q *query) loss() (answer, error) {
	source, cooked, err := q.pair(0)
	if err != nil {
		return answer{}, err
	}
	whole, err := q.source(image.Point{})
	if err != nil {
		return answer{}, err
	}
	size := whole.Rect.Size()
	return jsonAnswer(object{"loss": preview.Measure(source, cooked), "width": size.X, "height": size.Y}), nil
}

// stage returns that of the asset, and the clip that the request names, or else nil.
func (q *query) stage() (*stage.Stage, *stage.Clip, error) {
	if !stage.Shows(q.row.Kind) {
		return nil, nil, errors.New("it is no scene, mesh or material")
	}
	set, _ := q.stages.get(q.State, q.row.GUID, func() (*stage.Stage, error) {
		r, a := q.open(q.row)
		options := stage.Options{Textures: q.textures.Within(r, frameTextureSide), MaxTriangles: maxFrameTriangles}
		return stage.Build(r, a, options), nil
	})
	guid, isNamed := pack.ParseGUID(q.values.Get("clip"))
	if !isNamed {
		return set, nil, nil
	}
	row := q.Catalog.Row(guid)
	if row == nil || row.Kind != kind.AnimationClip || row.Lifecycle != catalog.Current {
		return nil, nil, errors.New("there is no such clip, or it is not cooked")
	}
	clip, err := q.clips.get(q.State, guid, func() (*stage.Clip, error) { return stage.ReadClip(q.open(row)) })
	return set, clip, err
}

func (q *query) stageFacts() (answer, error) {
	set, clip, err := q.stage()
	if err != nil {
		return answer{}, err
	}
	facts := object{"triangles": set.Triangles, "vertices": set.Vertices, "size": set.Size, "gaps": set.Gaps}
	if clip != nil {
		facts["clip"] = object{"seconds": clip.Seconds, "moves": set.Moves(clip)}
	}
	return jsonAnswer(facts), nil
}

func (q *query) frame() (answer, error) {
	set, clip, err := q.stage()
	if err != nil {
		return answer{}, err
	}
	shot := stage.Shot{
		Size: image.Pt(int(q.number("width", 1, maxFrameSide)), int(q.number("height", 1, maxFrameSide))),
		Orbit: raster.Orbit{
			Yaw:      q.number("yaw", -360, 360),
			Pitch:    q.number("pitch", -90, 90),
			Zoom:     q.number("zoom", 0.1, 1000),
			PanRight: q.number("right", -2, 2),
			PanUp:    q.number("up", -2, 2),
		},
		Clip:    clip,
		Seconds: q.number("time", 0, 1e6),
	}
	if q.values.Has("smooth") {
		return pictureAnswer(preview.Smooth(set, shot)), nil
	}
	return pictureAnswer(set.Draw(shot)), nil
}

func (q *query) font() (*preview.Font, error) {
	return q.fonts.get(q.State, q.row.GUID, func() (*preview.Font, error) { return preview.OpenFont(q.open(q.row)) })
}

func (q *query) text() (answer, error) {
	font, err := q.font()
	if err != nil {
		return answer{}, err
	}
	return pictureAnswer(font.Line(q.values.Get("text"), int(q.number("height", 4, maxTextHeight)))), nil
}

func (q *query) sound() (answer, error) {
	r, a := q.open(q.row)
	shipped, err := r.Shipped(a)
	if err != nil {
		return answer{}, err
	}
	file := shipped.Artifact("source")
	if a.Kind != kind.Audio || file == nil {
		return answer{}, errors.New("it is no sound")
	}
	// The media type is a user's text, so only a plain one of a sound goes into the header.
	mediaType, _, err := mime.ParseMediaType(file.MediaType)
	if err != nil || !strings.HasPrefix(mediaType, "audio/") || strings.Contains(mediaType, "+") {
		mediaType = "application/octet-stream"
	}
	return answer{content: file.Data, mediaType: mediaType}, nil
}
