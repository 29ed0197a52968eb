// What to submit to Botzone, as C or C++: it turns into the executable in your storage.

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <unistd.h>

// Make this 1 if the bot's settings let it keep running.
#ifndef KEEP_RUNNING
#define KEEP_RUNNING 0
#endif

int main(void) {
    char path[] = "data/botzone", option[] = "--keep-running";
    char *arguments[] = {path, KEEP_RUNNING ? option : NULL, NULL};
    execv(path, arguments);

    // An uploaded file may lack the execute bit, which a copy in memory has.
    int file = open(path, O_RDONLY);
    int copy = file < 0 ? -1 : (int)syscall(SYS_memfd_create, "bot", 0);
    if (copy >= 0) {
        while (sendfile(copy, file, NULL, 1 << 24) > 0) {}
        fexecve(copy, arguments, environ);
    }
    perror(path);
    return 1;
}
