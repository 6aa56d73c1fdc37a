package kind_test

const pass = "'passes':[{'name':'Forward','program':{'module':'forgeax::default-unlit'}}]"

var (
	material = sample{kind: "material", payload: `{` + pass + `,
		'parameters':[{'name':'tint','type':'color'},{'name':'map','type':'texture'}],
		'values':{'tint':[1,1,1,1],'map':{'texture':0,'sampler':1}}}`}
	child = sample{kind: "material", payload: "{'parent':0,'values':{'metallic':0}}"}
)

var materialRules = []rule{
	{asset: child.with(":0}", ":'n/a'}"), both: "a number"},
	{asset: material},
	{
		asset: material.with("'program':{'module':'forgeax::default-unlit'}", "'shader':'x'"),
		both:  "replace shader with program.module",
	},
	{asset: material.with("'values'", "'paramValues'"), both: "replace paramValues with values"},
	{asset: material.with("forgeax::default-unlit", "game::glow"), current: "createMaterialPackCooker"},
	{asset: material.with("forgeax::default-unlit", "game::glow").with("{", "{'template':{},")},
	{asset: material.with("[1,1,1,1]", "[1,1,1]"), current: "4 numbers"},
	{asset: material.with("[1,1,1,1]", "1"), both: "4 numbers"},
	{asset: material.with("'tint':[", "'extra':1,'tint':["), current: "undeclared value extra"},
	{asset: material.with("'tint':[1,1,1,1],", ""), both: "warning: parameters[0]"},
	{asset: material.with("'texture':0", "'texture':2"), both: outOfRefs},
	{asset: material.with("'texture':0", "'texture':'$3'"), both: "warning: values.map.texture"},
	{asset: material.with("'sampler':1", "'sampler':0"), both: "also uses"},
	{asset: material.with("{'texture':0,'sampler':1}", "'$1'"), studio: "object form"},
	{asset: material.with(pass+",", ""), both: "passes, or a parent"},
	{
		asset: material.with("forgeax::default-unlit", "forgeax_material::sprite").
			with("'parameters'", "'unused'").
			with("'tint':[1,1,1,1]", "'slices':[0.5,0,0.5,0]"),
		both: "left + right",
	},
	{asset: child},
	{asset: child.with("{", "{'colorSpace':'linear',"), current: otherEra},
	{asset: child.with("'metallic':0", "'baseColorTexture':1"), current: "object form"},
}
