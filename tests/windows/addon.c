/* Loads the addon's library as Godot does, and finds its entry point. */

#include <stdio.h>
#include <windows.h>

int main(int argc, char **argv) {
    HMODULE library = argc == 3 ? LoadLibraryA(argv[1]) : NULL;
    if (!library || !GetProcAddress(library, argv[2]) || !FreeLibrary(library)) {
        printf("error %lu\n", GetLastError());
        return 1;
    }
    puts("ok");
    return 0;
}
