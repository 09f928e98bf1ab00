// Walks the stack from a callback, as a crash reporter does. The walk must pass native code, and reach `main`.

#define _GNU_SOURCE
#include "check.h"
#include "stack.h"

#ifdef _WIN32
#include <windows.h>

static int walk(void **frames, int most) { return CaptureStackBackTrace(0, (DWORD)most, frames, NULL); }

static bool is_in_a_file(void *address) {
    MEMORY_BASIC_INFORMATION memory;
    return VirtualQuery(address, &memory, sizeof memory) && memory.Type == MEM_IMAGE;
}
#else
#include <dlfcn.h>
#include <execinfo.h>

static int walk(void **frames, int most) { return backtrace(frames, most); }

static bool is_in_a_file(void *address) {
    Dl_info found;
    return dladdr(address, &found) != 0;
}
#endif

static void *in_main;
static int walks;

void stack_look(const bhv_call *call) {
    void *frames[200];
    const int count = walk(frames, 200);
    bool passed_native_code = false, reached_main = false;
    (void)call;
    for (int index = 0; index < count; index++) {
        passed_native_code |= !is_in_a_file(frames[index]);
        reached_main |= frames[index] == in_main;
    }
    CHECK(passed_native_code);
    CHECK(reached_main);
    walks++;
}

void stack_cancel(void *user, bhv_ticket ticket) {
    (void)user;
    (void)ticket;
}

static bhv_world start(void) {
    static uint8_t bundle[1 << 16];
    const bhv_location spot = {0, 0, 0, 0, 0};
    const bhv_host host = stack_host(NULL);
    bhv_program program;
    bhv_world world;
    bhv_object agent;
    FILE *file = fopen("stack.bhvb", "rb");
    CHECK(file);
    OK(bhv_program_load(bundle, fread(bundle, 1, sizeof bundle, file), BHV_ENGINE_JIT, &program));
    fclose(file);
    OK(bhv_world_new(program, &host, 1, &world));
    OK(bhv_program_free(program));
    OK(bhv_add_object(world, "Creature", "a", spot, &agent));
    OK(bhv_spawn(world, agent, NULL));
    OK(bhv_world_step(world, 100));
    return world;
}

__attribute__((noinline)) static void look_from(bhv_world world) {
    const int before = walks;
    in_main = __builtin_return_address(0);
    OK(bhv_raise(world, "go", NULL, 0, 0));
    OK(bhv_world_step(world, 100));
    CHECK(walks == before + 1);
}

// Each program has tables of its own, which come and go with it.
int main(void) {
    bhv_world kept = start();
    for (int round = 0; round < 3; round++) {
        bhv_world other = start();
        look_from(other);
        OK(bhv_world_free(other));
        look_from(kept);
    }
    puts("ok");
    return 0;
}
