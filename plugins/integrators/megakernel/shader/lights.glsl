// The lights of docs/lights.md: a direction toward one, and the density of that choice.

struct Connection {
    vec3 direction;
    float distance;
    vec3 weight;    // the unshadowed irradiance on a facing surface, over the density
    float density;  // per steradian; 0 for a light that no ray can hit
    int event;
};

bool is(int type, int any_of) { return has(any_of) && (type & any_of) != 0; }

// One less the cosine of the cone that a ball fills, or 0 from inside.
float cone_drop(vec4 ball, vec3 from) {
    float sine_squared = square(ball.w) / dot(ball.xyz - from, ball.xyz - from);
    return sine_squared < 1 ? sine_squared / (1 + sqrt(1 - sine_squared)) : 0;
}

float spot_fraction(int light, vec3 outward) {
    vec4 axis = floats(light + 3);
    float inner = axis.w, outer = floats(light + 4).w;
    float angle = atan(length(cross(axis.xyz, outward)), dot(axis.xyz, outward));
    return angle <= inner ? 1 : angle >= outer ? 0 : (outer - angle) / (outer - inner);
}

struct Map {
    mat3 axes;
    int picture;
    ivec2 size;
};

Map map_of(int light) {
    ivec4 x = words(light + 2), y = words(light + 3), z = words(light + 4);
    return Map(mat3(intBitsToFloat(x.xyz), intBitsToFloat(y.xyz), intBitsToFloat(z.xyz)), x.w,
               ivec2(y.w, z.w));
}

// An environment's radiance along a direction, and connect()'s density for it.
vec4 environment(int light, vec3 direction) {
    Map map = map_of(light);
    ivec2 texel =
        clamp(ivec2(map_position(direction * map.axes) * map.size), ivec2(0), map.size - 1);
    return floats(light) * floats(map.picture + texel.y * map.size.x + texel.x);
}

// A direction that is uniform in one texel's patch of the sky.
vec3 patch_direction(Map map, int texel, vec2 u) {
    int row = texel / map.size.x, column = texel - row * map.size.x;
    // In squared half angles from the nearer pole, where a cosine would have no digits left.
    bool south = 2 * row >= map.size.y;
    vec2 edges = sin(((south ? map.size.y - 1 - row : row) + vec2(0, 1)) * (pi / 2) / map.size.y);
    vec3 d = dropped(2 * mix(square(edges.x), square(edges.y), u.y),
                     circle((column + u.x) / map.size.x));
    return normalize(map.axes * vec3(d.y, south ? -d.z : d.z, -d.x));
}

// `bits` choose the light, and then its triangle or texel.
Connection connect(vec3 from, vec2 u, uvec4 bits) {
    vec4 coins = uniforms(bits);
    int light = choose(scene.light_choices, scene.light_count, bits.x, coins.y);
    vec4 emission = floats(light), place = floats(light + 2);
    ivec4 about = words(light + 1);
    int type = about.x, part = light + 2;
    if (is(type, mesh_light | environment_light)) part = choose(about.z, about.w, bits.z, coins.w);

    Connection to = Connection(vec3(0, 0, 1), endless, emission.rgb / emission.w, 0, about.y);
    if (is(type, point_light | spot_light)) {
        to.distance = distance(place.xyz, from);
        to.direction = (place.xyz - from) / to.distance;
        to.weight *= to.distance > 0 ? 1 / square(to.distance) : 0;
        if (is(type, spot_light)) to.weight *= spot_fraction(light, -to.direction);
    }
    if (is(type, directional_light)) to.direction = -floats(light + 3).xyz;
    if (is(type, quad_light | mesh_light)) {
        if (is(type, mesh_light) && u.x + u.y > 1) u = 1 - u;
        vec3 corner = has(mesh_light) ? floats(part).xyz : place.xyz;
        vec3 s = floats(part + 1).xyz, t = floats(part + 2).xyz;
        vec3 offset = corner - from + u.x * s + u.y * t;
        to.distance = length(offset);
        to.direction = offset / to.distance;
        float height = -dot(normalize(cross(s, t)), offset);
        // A surface that is flush with the light gets nothing from it.
        float angle =
            height > fuzz(from) ? place.w * height / to.distance / square(to.distance) : 0;
        to.weight *= angle;
        to.density = emission.w / angle;
    }
    if (is(type, sphere_light)) {
        float drop = cone_drop(place, from), apart = distance(place.xyz, from);
        vec3 local = dropped(drop * u.x, circle(u.y));
        to.direction = normalize(frame_about((place.xyz - from) / apart) * local);
        to.distance =
            apart * local.z - root(square(place.w) - square(apart) * dot(local.xy, local.xy));
        to.weight *= 2 * pi * drop;
        to.density = emission.w / (2 * pi * drop);
    }
    if (is(type, environment_light)) {
        Map map = map_of(light);
        vec4 texel = floats(map.picture + part);
        to.direction = patch_direction(map, part, u);
        to.weight *= texel.rgb / texel.w;
        to.density = emission.w * texel.w;
    }
    return to;
}

// connect()'s density for a ray that has met the front of a light.
float density_of_hit(int light, Ray ray, Hit hit) {
    float chance = floats(light).w;
    vec4 place = floats(light + 2);
    if (has(sphere_light) && words(light + 1).x == sphere_light) {
        float drop = cone_drop(place, ray.origin);
        return drop > 0 ? chance / (2 * pi * drop) : 0;
    }
    return chance * square(hit.distance) / (place.w * -hit.cosine);
}
