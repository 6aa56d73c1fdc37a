package art

import "strings"

// conversions says, by extension, how to turn art that no built-in importer takes into art that one does.
// In each text, FILE stands for the file's name and STEM for that name without its extension.
var conversions = byExtension(map[string]string{
	".blend": "in Blender, choose File > Export > glTF 2.0, and save STEM.glb",
	".dae .ply .abc .usd .usda .usdc .usdz": "import it into Blender, choose " +
		"File > Export > glTF 2.0, and save STEM.glb",
	".max .3ds .ma .mb .c4d .ztl .skp .vox .bbmodel .spp": "export it as STEM.glb from the program that made it, " +
		"or by way of Blender",

	".xcf .kra .ora .ase .aseprite .clip .afphoto .afdesign .procreate .ai": "export it as STEM.png from " +
		"the program that made it",
	".dds .avif .heic .jxl .qoi": `convert it with ImageMagick: magick "FILE" "STEM.png"`,

	".svg": `convert it with Inkscape: inkscape "FILE" -o "STEM.png"`,
	".ktx": `convert it with KTX-Software: ktx2ktx2 "FILE"`,

	".aif .aiff .aifc .caf .wma .au": `convert it with FFmpeg: ffmpeg -i "FILE" "STEM.wav"`,
	".mid .midi .xm .s3m .it":        "render it to STEM.ogg with the program that made it",
})

// byExtension splits keys that list several extensions.
func byExtension(grouped map[string]string) map[string]string {
	split := map[string]string{}
	for extensions, text := range grouped {
		for extension := range strings.FieldsSeq(extensions) {
			split[extension] = text
		}
	}
	return split
}

// conversionOf returns "" for a file name whose format is not a well-known one.
func conversionOf(name string) string {
	return strings.NewReplacer("FILE", name, "STEM", Stem(name)).Replace(conversions[extensionOf(name)])
}
