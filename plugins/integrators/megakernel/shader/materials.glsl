// How a vertex turns a path, by the definitions in docs/materials.md. Directions point away from
// the vertex, and local ones have z along the shading normal on the eye's side.

const int fog_material = 4;

struct Vertex {
    vec3 position;
    float slack;
    int material;
    vec3 to_eye;
    vec3 normal;  // the true one, on the eye's side
    mat3 frame;   // in fog, about the peak of the phase function
    vec3 color;
    float shape;  // GGX's alpha, or Henyey and Greenstein's g
    float ratio;  // the index beyond over the index on the eye's side
    int surface;
    int beyond;  // the glass on the other side
    int event, refraction_event;
};

// `weight` is the value times the cosine, over the density. It leaves out the indices' squares.
struct Bounce {
    vec3 direction;
    vec3 weight;
    float density;  // per steradian; 0 if specular
    bool crosses;
};

bool is_rough(Vertex v) { return has(has_rough) && v.material != fog_material && v.shape > 0; }
bool is_glass(Vertex v) { return has(has_glass) && v.material == glass_material; }
bool is_fog(Vertex v) { return has(has_fog) && v.material == fog_material; }
bool is_specular(Vertex v) { return v.material != diffuse_material && !is_fog(v) && !is_rough(v); }

// Also gives the refracted ray's cosine, which is 0 under total reflection.
float dielectric_fresnel(float cosine, float ratio, out float refracted) {
    refracted = ratio == 1 ? cosine : root(1 - (1 - square(cosine)) / square(ratio));
    float s = (cosine - ratio * refracted) / (cosine + ratio * refracted);
    float p = (ratio * cosine - refracted) / (ratio * cosine + refracted);
    return refracted > 0 ? (s * s + p * p) / 2 : 1;
}

// With n the complex index, w = n cos(refracted) = sqrt(n^2 - sin^2) = a + ib. Then the amplitudes
// are (cos - w) / (cos + w) and (n^2 cos - w) / (n^2 cos + w).
vec3 conductor_fresnel(float cosine, vec3 eta, vec3 k) {
    vec3 real = eta * eta - k * k, imaginary = 2 * eta * k;
    vec3 shifted = real - (1 - square(cosine));
    vec3 modulus = sqrt(shifted * shifted + imaginary * imaginary);
    vec3 a = sqrt(max(modulus + shifted, 0) / 2), b = sqrt(max(modulus - shifted, 0) / 2);
    vec3 s_sum = square(cosine) + modulus, s_cross = 2 * cosine * a;
    vec3 p_sum = (real * real + imaginary * imaginary) * square(cosine) + modulus;
    vec3 p_cross = 2 * cosine * (real * a + imaginary * b);
    vec3 p = mix(vec3(1), (p_sum - p_cross) / (p_sum + p_cross), greaterThan(p_sum, vec3(0)));
    return ((s_sum - s_cross) / (s_sum + s_cross) + p) / 2;
}

vec3 metal_color(Vertex v, float cosine) {
    if (!has(has_rough)) return v.color;
    vec4 eta = floats(v.surface + 2);
    if (eta.w == 0) return v.color;
    return v.color * conductor_fresnel(cosine, eta.rgb, floats(v.surface + 3).rgb);
}

float unmasked(float alpha, vec3 w) {
    return 2 * abs(w.z) / (abs(w.z) + sqrt(square(alpha) * dot(w.xy, w.xy) + square(w.z)));
}

// A facet in proportion to its area as seen from o. Stretched to alpha 1, that is halfway between
// o and a uniform point on a cap (Dupuy and Benyoub, 2023).
vec3 visible_facet(float alpha, vec3 o, float u, vec2 turn) {
    vec3 stretched = normalize(vec3(alpha * o.xy, o.z));
    vec3 halfway = stretched + dropped(u * (1 + stretched.z), turn);
    return normalize(vec3(alpha * halfway.xy, halfway.z));
}

// The local directions o and i, joined by the facet h.
Bounce microfacet(Vertex v, vec3 o, vec3 i, vec3 h) {
    Bounce bounce = Bounce(i, vec3(0), 0, i.z < 0);
    float oh = dot(o, h), ih = dot(i, h);
    if (!(h.z > 0 && oh > 0 && ih * i.z > 0) || (bounce.crosses && !is_glass(v))) return bounce;
    float alpha = v.shape, refracted;
    float facets = 1 / (pi * square(dot(h.xy, h.xy) / alpha + alpha * square(h.z)));
    float visible = facets * unmasked(alpha, o) * oh / o.z;
    float reflects = is_glass(v) ? dielectric_fresnel(oh, v.ratio, refracted) : 1;
    bounce.density = visible * (bounce.crosses ? (1 - reflects) * -ih / square(ih + oh / v.ratio)
                                               : reflects / (4 * oh));
    bounce.weight = unmasked(alpha, i) * (is_glass(v) ? vec3(1) : metal_color(v, oh));
    return bounce;
}

// Whether the shading normal and the true one put a direction on the same side.
bool is_lit(Vertex v, vec3 direction) {
    return !has(has_smooth_normals) || is_fog(v) ||
           dot(direction, v.normal) * dot(direction, v.frame[2]) > 0;
}

// What scatter() would give, had it drawn this direction. Not for a specular vertex.
Bounce evaluate(Vertex v, vec3 direction) {
    Bounce bounce = Bounce(direction, v.color, max(dot(direction, v.frame[2]), 0) / pi, false);
    if (is_fog(v)) bounce.density = phase(v.shape, -v.to_eye, direction);
    if (is_rough(v)) {
        vec3 o = v.to_eye * v.frame, i = direction * v.frame;
        vec3 h = normalize(o + (i.z < 0 ? v.ratio : 1) * i);
        bounce = microfacet(v, o, i, h.z < 0 ? -h : h);
        bounce.direction = direction;
    }
    if (!is_lit(v, direction)) bounce.density = 0;
    return bounce;
}

Bounce scatter(Vertex v, vec2 u, float u_side) {
    vec2 turn = circle(u.y);
    Bounce bounce = Bounce(vec3(sqrt(u.x) * turn, sqrt(1 - u.x)), v.color, 0, false);
    bounce.density = bounce.direction.z / pi;
    if (is_fog(v)) {
        bounce.direction = dropped(phase_drop(abs(v.shape), u.x), turn);
        bounce.density = phase(abs(v.shape), vec3(0, 0, 1), bounce.direction);
    } else if (v.material != diffuse_material) {
        vec3 o = v.to_eye * v.frame;
        vec3 h = is_rough(v) ? visible_facet(v.shape, o, u.x, turn) : vec3(0, 0, 1);
        float cosine = dot(o, h), refracted = 0;
        bool crosses = false;
        if (is_glass(v)) crosses = u_side >= dielectric_fresnel(cosine, v.ratio, refracted);
        vec3 i = crosses ? (cosine * h - o) / v.ratio - refracted * h : 2 * cosine * h - o;
        bounce = Bounce(i, v.color, 0, crosses);
        if (is_rough(v)) bounce = microfacet(v, o, i, h);
    }
    bounce.direction = normalize(v.frame * bounce.direction);
    if (!is_lit(v, bounce.direction)) bounce.weight = vec3(0);
    return bounce;
}
