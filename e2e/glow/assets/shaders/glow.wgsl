#define_import_path game::glow
#import game::light::luminance

@fragment
fn fs_main(@location(0) colour: vec4f) -> @location(0) vec4f {
  return colour * smoothstep(0.7, 1.0, luminance(colour.rgb));
}
