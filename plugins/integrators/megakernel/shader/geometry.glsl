// Rays against primitives. No ray starts at an offset: one that leaves a surface ignores whatever
// passes within rounding of its origin.

struct Ray {
    vec3 origin;
    vec3 direction;
    float slack;  // the origin's fuzz if it is on a surface, or else 0
    float from;   // only what is strictly further counts
    int glass;    // that it travels in
};

struct Hit {
    float distance;
    float cosine;  // of the ray and the outward normal
    int primitive;
};

// Two crossings within rounding of each other are one, and the earlier primitive has it. The end
// of a shadow ray counts as the earliest of all.
void offer(Ray ray, float distance, float cosine, int primitive, int glass, float error,
           inout Hit hit) {
    // The surface of a piece of glass is absent inside a piece that wins over it.
    if (has(has_overlaps) && glass > ray.glass) return;
    float margin = fuzz(ray.origin) + rounding * distance + error;
    float lead = (hit.distance - distance) * abs(cosine);
    if (distance > ray.from && lead > (primitive < hit.primitive ? -margin : margin)) {
        hit = Hit(distance, cosine, primitive);
    }
}

void test_flat(Ray ray, vec4 plane, vec4 s_row, vec4 t_row, ivec4 about, int primitive,
               inout Hit hit) {
    float height = dot(plane.xyz, ray.origin) - plane.w;
    float cosine = dot(plane.xyz, ray.direction);
    float distance = -height / cosine;
    vec4 point = vec4(ray.origin + distance * ray.direction, 1);
    float s = dot(s_row, point), t = dot(t_row, point);
    float reach = about.x == triangle_shape ? s + t : max(s, t);
    if (abs(height) > ray.slack && s >= 0 && t >= 0 && reach <= 1) {
        offer(ray, distance, cosine, primitive, about.z, 0, hit);
    }
}

void test_sphere(Ray ray, vec4 ball, ivec4 about, int primitive, inout Hit hit) {
    vec3 to_center = ball.xyz - ray.origin;
    float middle = dot(to_center, ray.direction);
    vec3 miss = to_center - middle * ray.direction;
    float half_squared = square(ball.w) - dot(miss, miss);
    float error = rounding * ball.w;
    bool leaving = ray.slack > 0 && abs(dot(to_center, to_center) - square(ball.w)) <=
                                        2 * ball.w * (ray.slack + error);
    float half_chord = leaving ? middle : root(half_squared);
    float along = !leaving && middle - half_chord > ray.from ? -half_chord : half_chord;
    if (half_chord > 0) offer(ray, middle + along, along / ball.w, primitive, about.z, error, hit);
}

// The tiny step keeps 0 * infinity out of a slab test.
vec3 reciprocal(vec3 direction) {
    return 1 / mix(direction, vec3(1e-20), lessThan(abs(direction), vec3(1e-20)));
}

// The part of a span of a ray that is in a box.
vec2 clip(vec2 span, vec3 origin, vec3 per_step, vec3 low, vec3 high) {
    vec3 a = (low - origin) * per_step, b = (high - origin) * per_step;
    return vec2(max(span.x, peak(min(a, b))), min(span.y, -peak(-max(a, b))));
}

// Each node says where its subtree ends, so there is no stack.
void traverse(Ray ray, int node, int end, bool any_will_do, inout Hit hit) {
    vec3 per_step = reciprocal(ray.direction);
    while (node < end) {
        int primitive = none;
        while (node < end && primitive == none) {
            ivec4 low = words(node), high = words(node + 1);
            vec2 span = clip(vec2(ray.from, hit.distance), ray.origin, per_step,
                             intBitsToFloat(low.xyz), intBitsToFloat(high.xyz));
            bool entered = span.x <= span.y * (1 + 4 * rounding);
            node = entered ? node + node_size : low.w;
            primitive = entered ? high.w : none;
            ++work;
        }
        if (primitive != none) {
            vec4 form = floats(primitive);
            ivec4 about = words(primitive + 3);
            if (about.x == sphere_shape) {
                test_sphere(ray, form, about, primitive, hit);
            } else {
                test_flat(ray, form, floats(primitive + 1), floats(primitive + 2), about, primitive,
                          hit);
            }
            if (any_will_do && hit.primitive != none) node = end;
        }
        ++work;
    }
}

vec4 listed(int index, int texel) {
    return intBitsToFloat(scene.listed[index * primitive_size + texel]);
}

Hit trace(Ray ray, float limit, bool any_will_do) {
    Hit hit = Hit(limit, 0, none);
    [[unroll]] for (int i = 0; i < listed_flats; ++i) {
        ivec4 about = scene.listed[i * primitive_size + 3];
        test_flat(ray, listed(i, 0), listed(i, 1), listed(i, 2), about, about.w, hit);
    }
    [[unroll]] for (int i = listed_flats; i < listed_flats + listed_spheres; ++i) {
        ivec4 about = scene.listed[i * primitive_size + 3];
        test_sphere(ray, listed(i, 0), about, about.w, hit);
    }
    if (has(has_tree)) {
        ivec4 nodes = words(node_range);
        traverse(ray, any_will_do && hit.primitive != none ? nodes.y : nodes.x, nodes.y,
                 any_will_do, hit);
    }
    return hit;
}

// A ray's next crossing of one solid. It is inside until then if the cosine is positive.
Hit cross_solid(int solid, vec3 origin, vec3 direction, float from) {
    ivec4 nodes = words(solid);
    Hit hit = Hit(endless, 0, none);
    traverse(Ray(origin, direction, 0, from, no_glass_address), nodes.x, nodes.y, false, hit);
    ++work;
    return hit;
}

int glass_at(vec3 point) {
    int found = no_glass_address;
    ivec4 pieces = words(glass_range);
    for (int glass = pieces.x; glass < min(pieces.y, found); glass += solid_size) {
        if (cross_solid(glass, point, floats(glass + 1).xyz, 0).cosine > 0) found = glass;
    }
    return found;
}
