// One path from the eye, an event at a time.

struct Path {
    vec3 origin;
    float slack;
    vec3 direction;
    float density;  // of the direction, or 0 if no connection could have found it
    // The path's value over the mean of its densities by the three channels' free flights.
    vec3 weight;
    float squeeze;  // the index at the eye over the index here, squared
    vec3 odds;      // those three densities over their mean
    float wavelength;
    vec3 radiance;
    int state;  // of the reversed automaton; none once the path has ended
    int glass;
    int channel;  // that draws the flights
    uint events;
    uint age;
    bool tinted;  // by its wavelength
};

const uint draws_per_event = 3;
const float faint = 0.25;       // the weight below which roulette starts
const uint old_age = 1u << 16;  // see survival()

void begin(out Path path, Sequence sequence, ivec2 pixel) {
    vec4 u = uniforms(draw(sequence, 0)), more = uniforms(draw(sequence, 1));
    vec2 film = (pixel - vec2(scene.width, scene.height) / 2 + u.xy) * scene.pixel_size;
    vec3 offset = film.x * scene.right + film.y * scene.down;
    vec3 start = vec3(0), direction = scene.forward + offset;
    if (has(has_lens)) {
        vec2 lens = scene.aperture_radius * sqrt(u.z) * circle(u.w);
        start = lens.x * scene.right + lens.y * scene.down;
        direction -= start / scene.focus_distance;
    }
    if (has(has_window)) start = offset, direction = scene.forward;
    vec3 origin = scene.eye + start;
    path = Path(origin, fuzz(origin), normalize(direction), 0, vec3(1), 1, vec3(1),
                shortest_wavelength + band_count * more.x, vec3(0), scene.first_state,
                scene.eye_glass, min(int(3 * more.y), 2), 0, 0, false);
}

// The power heuristic.
float share(float density, float other) {
    return density > 0 ? 1 / (1 + square(other / density)) : 1;
}

void gather(inout Path path, vec3 radiance) {
    path.radiance += path.weight * path.squeeze * radiance;
}

void gather_environments(inout Path path) {
    ivec4 lights = words(environment_range);
    for (int light = lights.x; light < lights.y; light += light_size) {
        if (words(path.state + words(light + 1).y).y != 0) {
            vec4 sky = environment(light, path.direction);
            gather(path, sky.rgb * share(path.density, sky.w));
        }
        ++work;
    }
}

// `state` is the one after the vertex.
void gather_connection(inout Path path, Vertex v, int state, vec2 u, uvec4 bits) {
    Connection to = connect(v.position, u, bits);
    Bounce bounce = evaluate(v, to.direction);
    if (words(state + to.event).y == 0 || !(peak(to.weight) > 0 && bounce.density > 0)) return;
    Ray ray = Ray(v.position, to.direction, v.slack, 0, bounce.crosses ? v.beyond : path.glass);
    if (trace(ray, to.distance, true).primitive != none) return;
    float factor = bounce.density * share(to.density, bounce.density);
    if (bounce.crosses) factor /= square(v.ratio);
    gather(path, factor * bounce.weight * to.weight * transmittance(ray, to.distance));
}

// The chance that roulette spares a path. One that loses no light must still end, in endless fog
// or trapped in glass, so two in three of the old are ended whenever their age has doubled. A path
// ages faster at specular events, and outside the scene, whence it seldom returns.
float survival(inout Path path) {
    float chance = min(peak(path.weight) / faint, 1);
    uint before = path.age;
    path.age += path.density == 0 || dot(path.origin, path.origin) > square(scene.reach) ? 512 : 1;
    bool doubled = path.age >= old_age && (before ^ path.age) > before;
    return doubled ? chance / 3 : chance;
}

void advance(inout Path path, Sequence sequence) {
    uint number = draws_per_event * ++path.events;
    vec4 u = uniforms(draw(sequence, number));         // flight, direction, roulette
    vec4 more = uniforms(draw(sequence, number + 1));  // point on a light, side of glass
    int state = path.state;

    Ray ray = Ray(path.origin, path.direction, path.slack, 0, path.glass);
    Hit hit = trace(ray, endless, false);
    Flight flight = fly(ray, hit.distance, words(state + scene.volume_event).x != none,
                        vec3(equal(ivec3(path.channel), ivec3(0, 1, 2))), -log(u.x));
    if (has(has_fog)) {
        float density = mean(path.odds * flight.density);
        path.weight *= flight.value / density;
        path.odds *= flight.density / density;
    }
    if (!flight.scatters && hit.primitive == none) {
        if (has(environment_light)) gather_environments(path);
        path.state = none;
        return;
    }

    bool disperses = false;
    Vertex v;
    if (flight.scatters) {
        v = fog_vertex(ray, flight);
    } else {
        v = surface_vertex(ray, hit, path.wavelength, disperses);
    }
    v.frame = frame_about(v.frame[2]);
    if (disperses && !path.tinted) {
        int band = min(int(path.wavelength) - shortest_wavelength, band_count - 1);
        path.weight *= floats(scene.bands + band).rgb;
        path.tinted = true;
    }

    Bounce bounce = scatter(v, u.yz, more.z);
    ivec4 next = words(state + (bounce.crosses && is_specular(v) ? v.refraction_event : v.event));
    if (v.material == emitter_material && next.y != 0 && hit.cosine < 0) {
        float other = density_of_hit(words(v.surface + 1).w, ray, hit);
        gather(path, v.color * share(path.density, other));
    }
    path.state = v.material == emitter_material || !is_lit(v, v.to_eye) ? none : next.x;
    if (path.state == none) return;
    if (!is_specular(v))
        gather_connection(path, v, path.state, more.xy, draw(sequence, number + 2));

    path.origin = v.position;
    path.slack = v.slack;
    path.direction = bounce.direction;
    path.density = bounce.density;
    path.weight *= bounce.weight;
    if (bounce.crosses) {
        path.glass = v.beyond;
        path.squeeze /= square(v.ratio);
    }
    float chance = survival(path);
    if (u.w >= chance) path.state = none;
    path.weight /= chance;
}
