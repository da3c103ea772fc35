// The scene as the host packed it, and the count of work done.
#include "layout.h"

layout(constant_id = 0) const int features = 0;
layout(constant_id = 1) const int listed_flats = 0;
layout(constant_id = 2) const int listed_spheres = 0;

// A texel buffer, because lavapipe reads a storage buffer one lane at a time.
layout(binding = 0) uniform isamplerBuffer heap;

layout(binding = 1, std140) uniform Header {
    vec3 eye;
    float aperture_radius;
    vec3 right;
    float focus_distance;
    vec3 down;
    float pixel_size;
    vec3 forward;
    int eye_glass;
    int width, height, first_state, volume_event;
    int bands, light_choices, light_count;
    float reach;  // everything is within this of the origin
    ivec4 listed[most_listed * primitive_size];  // copies, with their addresses for their corners
} scene;

const float pi = 3.14159265358979;

// Every loop adds its turns to this, so that a dispatch can stop in time.
int work = 0;

bool has(int any_of) { return (features & any_of) != 0; }
ivec4 words(int address) { return texelFetch(heap, address); }
vec4 floats(int address) { return intBitsToFloat(words(address)); }

float square(float x) { return x * x; }
float peak(vec3 v) { return max(v.x, max(v.y, v.z)); }
float mean(vec3 v) { return (v.x + v.y + v.z) / 3; }
float root(float x) { return sqrt(max(x, 0)); }

// How far rounding may have moved a point. The unit of length is the scene's smallest shape.
float fuzz(vec3 point) { return rounding * (peak(abs(point)) + 1); }

// An orthonormal frame whose last column is `z`.
mat3 frame_about(vec3 z) {
    vec3 x = normalize(abs(z.x) > abs(z.z) ? vec3(-z.y, z.x, 0) : vec3(0, -z.z, z.y));
    return mat3(x, cross(z, x), z);
}

// Vulkan promises its sine and cosine only from -pi to pi.
vec2 circle(float u) {
    float angle = (2 * u - 1) * pi;
    return vec2(cos(angle), sin(angle));
}

// The direction whose polar cosine is 1 - drop.
vec3 dropped(float drop, vec2 turn) { return vec3(root(drop * (2 - drop)) * turn, 1 - drop); }

// From 0 to 1, and from the top left corner of a map.
vec2 map_position(vec3 d) {
    float level = length(d.xz);
    return vec2(level > 0 ? 0.5 + atan(d.x, -d.z) / (2 * pi) : 0.5, atan(level, d.y) / pi);
}
