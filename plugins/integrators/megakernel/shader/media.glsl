// Free flight and transmittance through homogeneous media.

struct Flight {
    float distance;
    bool scatters;
    float g;
    vec3 value;    // the transmittance, times sigma_s if it scatters
    vec3 density;  // of this outcome, had each channel drawn it
};

// The medium from `from` on. `until` is cut to where that may change.
int medium_along(Ray ray, float from, inout float until) {
    bool in_glass = has(has_glass) && ray.glass != no_glass_address;
    int solid = in_glass ? ray.glass : none;
    if (has(has_holders)) {
        ivec4 holders = words(holder_range);
        for (int holder = holders.x; holder < holders.y && solid == none; holder += solid_size) {
            Hit crossing = cross_solid(holder, ray.origin, ray.direction, from);
            until = min(until, crossing.distance);
            if (crossing.cosine > 0) solid = holder;
        }
    }
    if (solid == none) return words(fog_slot).x;
    return has(has_glass_media | has_holders) ? words(solid).z : none;
}

// A flight under way, with its optical depths so far.
struct Progress {
    Flight flight;
    float from;
    vec3 depth, drawn_depth;
};

void cross_medium(Ray ray, bool may_scatter, vec3 channel, float goal, inout Progress so_far) {
    const float opaque = 200;  // a depth that leaves nothing, and keeps the sums finite
    float until = so_far.flight.distance;
    int medium = medium_along(ray, so_far.from, until);
    if (medium != none) {
        vec4 scattering = floats(medium), extinction = floats(medium + 1);
        vec2 span = clip(vec2(so_far.from, until), ray.origin, reciprocal(ray.direction),
                         floats(medium + 2).xyz, floats(medium + 3).xyz);
        float stretch = max(span.y - span.x, 0);
        vec3 rates = may_scatter ? extinction.rgb * extinction.w : vec3(0);
        float rate = dot(rates, channel), left = max(goal - dot(so_far.drawn_depth, channel), 0);
        if (left < rate * stretch) {
            stretch = left / rate;
            so_far.flight = Flight(span.x + stretch, true, scattering.w, scattering.rgb, rates);
        }
        so_far.depth += min(extinction.rgb * stretch, opaque);
        so_far.drawn_depth += min(rates * stretch, opaque);
    }
    so_far.from = until;
}

// Flies until one channel's optical depth reaches `goal`, or else to `limit`. `channel` is 1 for
// that channel and 0 for the others. Where nothing may scatter, the light is only dimmed.
Flight fly(Ray ray, float limit, bool may_scatter, vec3 channel, float goal) {
    Progress so_far = Progress(Flight(limit, false, 0, vec3(1), vec3(1)), 0, vec3(0), vec3(0));
    if (!has(has_fog)) return so_far.flight;
    if (has(has_holders)) {
        while (so_far.from < limit && !so_far.flight.scatters) {
            cross_medium(ray, may_scatter, channel, goal, so_far);
        }
    } else {
        cross_medium(ray, may_scatter, channel, goal, so_far);
    }
    so_far.flight.value *= exp(-so_far.depth);
    so_far.flight.density *= exp(-so_far.drawn_depth);
    return so_far.flight;
}

vec3 transmittance(Ray ray, float limit) { return fly(ray, limit, false, vec3(0), 1).value; }

// Henyey and Greenstein's function. Both directions point the way that the path goes.
float phase(float g, vec3 before, vec3 after) {
    // 1 + g^2 - 2 g cos, in a form that does not cancel at the peak.
    vec3 chord = after - (g < 0 ? -before : before);
    float base = square(1 - abs(g)) + abs(g) * dot(chord, chord);
    return (1 - g) * (1 + g) / (4 * pi * base * sqrt(base));
}

// One less the cosine between the new direction and the lobe's peak, for g from 0 to 1.
float phase_drop(float g, float u) {
    float below = 1 - g + 2 * g * u;
    return min(2 * square(1 - g) * (1 - u) * (1 + g * u) / square(below), 2);
}
