/* Stands in for ffmpeg, of which Debian has no build for Windows. It copies its input to the file that its last argument
 * names, and marks the end. Ctrl-C ends it at once, so a file with the mark shows that Ctrl-C did not reach it. */

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <string.h>

int main(int count, char **arguments) {
    const char *last = arguments[count - 1];
    if (strcmp(last, "-encoders") == 0) {
        return puts(" V..... libx264 H.264") < 0;
    }
    FILE *output = fopen(last + strlen("file:"), "wb");
    if (!output) {
        return 1;
    }
    _setmode(_fileno(stdin), _O_BINARY);
    char bytes[1 << 16];
    for (size_t length; (length = fread(bytes, 1, sizeof bytes, stdin)) > 0;) {
        fwrite(bytes, 1, length, output);
    }
    fputs("\nfinished", output);
    return fclose(output) != 0;
}
