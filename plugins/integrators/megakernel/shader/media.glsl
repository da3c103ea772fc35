// Free flight and transmittance through homogeneous media.

struct Flight {
    float distance;
    bool scatters;
    float g;
    vec3 value;    // the transmittance, times sigma_s if it scatters
    vec3 density;  // of this outcome, had each channel drawn it
};

// The medium from `from` on, and how far that holds.
int medium_along(Ray ray, float from, inout float until) {
    if (has(has_glass) && ray.glass != no_glass_address) {
        return has(has_glass_media) ? words(ray.glass).z : none;
    }
    if (has(has_holders)) {
        for (int holder = scene.first_holder; holder < scene.end_holder; holder += solid_size) {
            Hit crossing = cross_solid(holder, ray.origin, ray.direction, from);
            until = min(until, crossing.distance);
            if (crossing.cosine > 0) return words(holder).z;
        }
    }
    return scene.fog;
}

// Flies until one channel's optical depth reaches `goal`, or else to `limit`. `channel` is 1 for
// that channel and 0 for the others. Where nothing may scatter, the light is only dimmed.
Flight fly(Ray ray, float limit, bool may_scatter, vec3 channel, float goal) {
    Flight flight = Flight(limit, false, 0, vec3(1), vec3(1));
    if (!has(has_fog)) return flight;
    const float opaque = 200;  // a depth that leaves nothing, and keeps the sums finite
    vec3 per_step = reciprocal(ray.direction);
    vec3 depth = vec3(0), drawn_depth = vec3(0);
    float from = 0;
    do {
        float until = limit;
        int medium = medium_along(ray, from, until);
        if (medium != none) {
            vec4 scattering = floats(medium), extinction = floats(medium + 1);
            vec2 span = clip(vec2(from, until), ray.origin, per_step, floats(medium + 2).xyz,
                             floats(medium + 3).xyz);
            float stretch = max(span.y - span.x, 0);
            vec3 rates = may_scatter ? extinction.rgb * extinction.w : vec3(0);
            float rate = dot(rates, channel), left = max(goal - dot(drawn_depth, channel), 0);
            if (left < rate * stretch) {
                stretch = left / rate;
                flight = Flight(span.x + stretch, true, scattering.w, scattering.rgb, rates);
            }
            depth += min(extinction.rgb * stretch, opaque);
            drawn_depth += min(rates * stretch, opaque);
        }
        from = until;
    } while (has(has_holders) && from < limit && !flight.scatters);
    flight.value *= exp(-depth);
    flight.density *= exp(-drawn_depth);
    return flight;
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
