// From a hit or a collision to all that the materials need to know about it.

vec3 texture_color(int surface, vec2 uv) {
    ivec4 picture = words(surface + 4);
    ivec2 size = picture.yz;
    vec2 tiled = fract(uv * floats(surface + 5).xy);
    vec2 at = vec2(tiled.x, 1 - tiled.y) * size - 0.5;
    ivec2 low = ivec2(floor(at)), high = low + 1;
    vec2 blend = at - low;
    low = mix(low, size - 1, lessThan(low, ivec2(0)));
    high = mix(high, ivec2(0), greaterThanEqual(high, size));
    int upper = picture.x + low.y * size.x, lower = picture.x + high.y * size.x;
    return mix(mix(floats(upper + low.x).rgb, floats(upper + high.x).rgb, blend.x),
               mix(floats(lower + low.x).rgb, floats(lower + high.x).rgb, blend.x), blend.y);
}

// Cauchy's A and B.
vec2 cauchy(int glass) { return glass == no_glass_address ? vec2(1, 0) : floats(glass + 2).xy; }

// The frame is left for the caller to build about its last column. `disperses` says whether the
// wavelength, in nanometres, made a difference.
Vertex surface_vertex(Ray ray, Hit hit, float wavelength, out bool disperses) {
    vec4 form = floats(hit.primitive);
    ivec4 about = words(hit.primitive + 3);
    bool on_sphere = about.x == sphere_shape;

    // A long ray ends further from the surface than the point's own rounding, so it is put back.
    vec3 point = ray.origin + hit.distance * ray.direction;
    vec3 outward = on_sphere ? normalize(point - form.xyz) : form.xyz;
    point = on_sphere ? form.xyz + form.w * outward
                      : point - (dot(outward, point) - form.w) * outward;

    Vertex v;
    v.position = point;
    v.slack = fuzz(point);
    v.to_eye = -ray.direction;
    v.normal = hit.cosine < 0 ? outward : -outward;
    v.frame = mat3(vec3(0), vec3(0), v.normal);
    v.surface = about.y;
    vec4 finish = floats(v.surface);
    ivec4 kind = words(v.surface + 1);
    v.color = finish.rgb;
    v.shape = finish.w;
    v.material = kind.x;
    v.event = kind.y;
    v.refraction_event = kind.z;

    if (has(has_textures | has_smooth_normals)) {
        vec2 uv = vec2(dot(floats(hit.primitive + 1), vec4(point, 1)),
                       dot(floats(hit.primitive + 2), vec4(point, 1)));
        if (about.w != none) {
            vec3 weights = vec3(1 - uv.x - uv.y, uv);
            vec4 blend =
                mat3x4(floats(about.w), floats(about.w + 1), floats(about.w + 2)) * weights;
            uv = vec2(blend.w, dot(floats(about.w + 3).xyz, weights));
            if (dot(blend.xyz, blend.xyz) > 0) {
                v.frame[2] = normalize(dot(blend.xyz, v.normal) < 0 ? -blend.xyz : blend.xyz);
            }
        }
        if (has(has_textures) && words(v.surface + 4).x != none) {
            if (on_sphere) uv = map_position(outward) * vec2(1, -1) + vec2(0, 1);
            v.color = texture_color(v.surface, uv);
        }
    }

    v.beyond = ray.glass;
    v.ratio = 1;
    disperses = false;
    if (is_glass(v)) {
        v.beyond = hit.cosine < 0 ? about.z : no_glass_address;
        if (has(has_overlaps)) {
            v.beyond =
                glass_at(point - 2 * (v.slack + (on_sphere ? rounding * form.w : 0)) * v.normal);
        }
        vec2 here = cauchy(ray.glass), there = cauchy(v.beyond);
        vec2 powers = vec2(1, has(has_dispersion) ? 1e6 / square(wavelength) : 0);
        if (here != there) v.ratio = dot(there, powers) / dot(here, powers);
        if (v.ratio == 1) v.shape = 0;  // facets between equal indices bend nothing
        disperses = has(has_dispersion) && (here.y != 0 || there.y != 0);
    }
    return v;
}

Vertex fog_vertex(Ray ray, Flight flight) {
    vec3 lobe = flight.g < 0 ? -ray.direction : ray.direction;
    return Vertex(ray.origin + flight.distance * ray.direction, 0, fog_material, -ray.direction,
                  lobe, mat3(vec3(0), vec3(0), lobe), vec3(1), flight.g, 1, none, ray.glass,
                  scene.volume_event, scene.volume_event);
}
