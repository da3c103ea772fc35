// Random numbers. Over a pixel's passes, each draw of four walks a rank-1 lattice in an order of
// its own, under a shift of its own. The shift alone makes a path's numbers uniform and
// independent, so the lattice affects only the noise.

struct Sequence {
    uvec2 stream;
    uint pixel;
    uint fraction;  // the pass number with its bits reversed
};

// PCG4D, of Jarzynski and Olano (2020).
uvec4 hash(uvec4 v) {
    v = v * 1664525u + 1013904223u;
    v.x += v.y * v.w, v.y += v.z * v.x, v.z += v.x * v.y, v.w += v.y * v.z;
    v ^= v >> 16;
    v.x += v.y * v.w, v.y += v.z * v.x, v.z += v.x * v.y, v.w += v.y * v.z;
    return v;
}

// Each bit is flipped by those below it, so an aligned block of passes stays a whole lattice.
uint shuffle(uint fraction, uint seed) {
    fraction += seed;
    fraction ^= fraction * 0x6c50b47cu;
    fraction *= (seed >> 15) | 1u;
    fraction ^= fraction * 0xb82f1e52u;
    fraction ^= fraction * 0xc7afe638u;
    return fraction;
}

uvec4 draw(Sequence sequence, uint number) {
    const uvec4 generator = uvec4(1, 182667, 469891, 498753);
    uvec4 shift = hash(uvec4(sequence.pixel, number, 0, 0) ^ sequence.stream.xyyx);
    uint seed = (shift.x ^ (shift.y >> 13)) * 0x9e3779b1u + (shift.z ^ (shift.w >> 17));
    return shuffle(sequence.fraction, seed) * generator + shift;
}

// Strictly between 0 and 1.
vec4 uniforms(uvec4 bits) { return (vec4(ivec4(bits >> 9)) + 0.5) / 8388608.0; }

// An outcome of an alias table.
int choose(int choices, int count, uint column, float u) {
    uint index, rest;
    umulExtended(column, uint(count), index, rest);
    ivec4 choice = words(choices + int(index));
    return u < intBitsToFloat(choice.x) ? choice.y : choice.z;
}
