package kind_test

var (
	oldImage = sample{
		kind:    "texture",
		payload: "{'width':2,'height':1,'format':'rgba8unorm','colorSpace':'linear'}",
	}.artifact("body", "image/raw", zeros[:8])
	newImage = oldImage.with(
		"'width':2,'height':1",
		"'shape':{'viewDimension':'2d','extent':{'width':2,'height':1}},'mips':{'kind':'none'}",
	)
	equirect = sample{
		kind:    "equirect",
		payload: "{'width':1,'height':1,'format':'rgba16float','colorSpace':'linear'}",
	}.artifact("body", "image/raw", zeros[:8])
)

var textureRules = []rule{
	{asset: oldImage, current: otherEra},
	{asset: newImage, studio: otherEra},
	{asset: newImage.with("'width':2", "'width':3"), current: "12 bytes", studio: otherEra},
	{asset: newImage.with("'none'", "'packed','levelCount':2"), current: "12 bytes", studio: otherEra},
	{asset: oldImage.with("linear", "srgb"), current: otherEra, studio: "-srgb"},
	{asset: oldImage.artifact("other", "m", zeros[:8]), current: `artifact "body"`},
	{asset: equirect},
	{asset: equirect.with("'height':1", "'height':2"), both: "16 bytes"},
}
