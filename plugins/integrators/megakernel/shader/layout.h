// The constants that the host and the shader share. This file is both C++ and GLSL.
//
// The scene is one array of 16-byte texels, the heap. Records refer to one another by address, and
// each is laid out below, a texel to a pair of brackets.

const int none = -1;
const int group_size = 64;
const int most_listed = 16;  // primitives that every ray tests without a hierarchy

// Coordinates are trusted to this fraction of their size.
const float rounding = 1.0F / 1048576.0F;
const float endless = 1e30F;

// What the scene has. The shader is specialised to these bits, and drops the rest of its code.
const int has_tree = 1 << 0;
const int has_fog = 1 << 1;
const int has_glass_media = 1 << 2;
const int has_holders = 1 << 3;
const int has_glass = 1 << 4;
const int has_overlaps = 1 << 5;
const int has_dispersion = 1 << 6;
const int has_rough = 1 << 7;
const int has_textures = 1 << 8;
const int has_smooth_normals = 1 << 9;
const int has_lens = 1 << 10;
const int has_window = 1 << 11;  // an orthographic camera
// A light's type is its bit.
const int point_light = 1 << 12;
const int spot_light = 1 << 13;
const int directional_light = 1 << 14;
const int quad_light = 1 << 15;
const int sphere_light = 1 << 16;
const int mesh_light = 1 << 17;
const int environment_light = 1 << 18;

// The heap starts with what the shader loops over, each as [first, end], and then [the scene's
// medium]. Were a loop or a branch decided by uniforms alone, lavapipe would compile the shader
// again for every dispatch.
const int node_range = 0;
const int glass_range = 1;
const int holder_range = 2;
const int environment_range = 3;
const int canary_range = 4;
const int fog_slot = 5;
const int slot_count = 6;

// Primitive: [normal, offset | centre, radius] [row of s] [row of t] [shape, surface, glass,
// corners], where a row times (x, y, z, 1) is a coordinate along an edge. Of two that coincide,
// the one at the lower address is there.
// Corners: [normal, u] [normal, u] [normal, u] [v, v, v]
const int primitive_size = 4;
const int sphere_shape = 0;
const int parallelogram_shape = 1;
const int triangle_shape = 2;

// Node: [low, the node after this subtree] [high, primitive or none], in depth-first order.
const int node_size = 2;

// Surface: [colour, roughness] [material, event, refraction's event, light] [eta, whether it has
// one] [k] [picture, width, height] [repeat]
const int diffuse_material = 0;
const int metal_material = 1;  // a mirror, unless it is rough
const int glass_material = 2;
const int emitter_material = 3;

// Solid: [first node, end of nodes, medium] [a direction in which it is closed] [Cauchy's A, B]
// Of two that overlap, the one at the lower address wins.
const int solid_size = 3;
const int no_glass_address = 0x7fffffff;

// Medium: [sigma_s, g] [sigma_t, 1 if it scatters] [low] [high]

// Light: [emission, chance] [type, event, choices, their count], and then
//   point, spot, directional: [position] [axis, inner angle] [-, -, -, outer angle]
//   quad: [corner, area] [u] [v]; a mesh has its area there, and chooses among such triples
//   sphere: [centre, radius]
//   environment: [x axis, picture] [y axis, width] [z axis, height]; a texel is [colour, density]
const int light_size = 5;

// Choice, one of an alias table: [threshold, the outcome below it, the outcome above it]
// Transition, at a state's address plus an event: [the next state or none, 1 if that accepts]
// Band, one for each nanometre: [each channel's response over the wavelength's density]
const int shortest_wavelength = 380;
const int band_count = 340;

// A run is some passes of one pixel. Its number in the queue has this bit until it has a state.
const int fresh_run = 1 << 30;
const int run_bytes = 144;
const int run_finished = 1;
const int run_paused = 2;
const int run_truncated = 3;
