// Each invocation works on one run, which is some passes of one pixel, until the run or the
// dispatch's budget ends. A run's result does not depend on where it was paused.
//
// Every loop here is left only by the test at its top. Lavapipe 22.3 goes on computing in the lanes
// that have left a loop, so a value that comes out through a break, a return or a do-while is
// overwritten.
#version 450
#extension GL_EXT_control_flow_attributes : require

#include "scene.glsl"

#include "random.glsl"
#include "geometry.glsl"
#include "media.glsl"
#include "materials.glsl"
#include "vertices.glsl"
#include "lights.glsl"
#include "path.glsl"

layout(local_size_x = group_size) in;

struct Order {
    uvec2 stream;
    ivec2 corner;  // of the window
    int window_width, first_pixel;
    uint first_pass;
    int passes, run_length, runs_per_pixel;
    int queued, budget;
};

struct Run {  // of run_bytes
    Path path;
    vec3 sum;
    float largest;
    int pass;
    uint events;
};

struct Result {
    vec3 sum;
    float largest;
    ivec4 status_and_events;
};

// The order bounds a loop, so it is not a push constant: see layout.h.
layout(binding = 2, std430) readonly buffer Queue {
    Order given;
    int queue[];
};
layout(binding = 3, std430) buffer Runs { Run runs[]; };
layout(binding = 4, std430) writeonly buffer Results { Result results[]; };

const int work_per_event = 8;

// Once lavapipe's allowance of turns is spent, each loop silently ends after its first.
bool loops_still_turn() {
    int turns = words(canary_range).y, bits = 0;
    for (int turn = 0; turn < turns; ++turn) bits = 2 * bits + 1;
    return bits == (1 << turns) - 1;
}

void main() {
    Order order = given;
    if (gl_GlobalInvocationID.x >= order.queued) return;
    int entry = queue[gl_GlobalInvocationID.x], number = entry & ~fresh_run;
    int place = order.first_pixel + number / order.runs_per_pixel;
    ivec2 pixel = order.corner + ivec2(place % order.window_width, place / order.window_width);
    int first = number % order.runs_per_pixel * order.run_length;
    int end = min(first + order.run_length, order.passes);

    Run run = runs[number];
    if (entry != number) {
        run.path.state = none;
        run.sum = vec3(0);
        run.largest = 0;
        run.pass = first;
        run.events = 0;
    }
    while (run.pass < end && work < order.budget) {
        Sequence sequence = Sequence(order.stream, pixel.y * scene.width + pixel.x,
                                     bitfieldReverse(order.first_pass + run.pass));
        if (run.path.state == none) begin(run.path, sequence, pixel);
        advance(run.path, sequence);
        work += work_per_event;
        ++run.events;
        if (run.path.state == none) {
            run.sum += run.path.radiance;
            run.largest = max(run.largest, mean(run.path.radiance));
            ++run.pass;
        }
    }

    // A truncated run keeps its earlier state, so that the host can try again with less.
    int status = !loops_still_turn() ? run_truncated : run.pass < end ? run_paused : run_finished;
    if (status == run_paused) runs[number] = run;
    results[number] = Result(run.sum, run.largest, ivec4(status, run.events, 0, 0));
}
