#include "sandbox/engines/native/installed.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

/* Importing one of these is no typing mistake, whether or not this machine has it. */
static const char well_known[] =
    " PIL cv2 matplotlib networkx numba numpy pandas pytest requests scipy sklearn sortedcontainers"
    " sympy torch yaml ";

/* Names with a space before and after each; NULL if they could not be read. */
static char *installed;

void installed_modules_scan(void)
{
    glob_t found;
    size_t size;
    int status = glob("/usr{,/local}/lib{,64}/python3*/{,*-packages/,lib-dynload/}*",
                      GLOB_BRACE | GLOB_NOSORT, NULL, &found);
    FILE *stream = status == 0 || status == GLOB_NOMATCH ? open_memstream(&installed, &size) : NULL;
    for (size_t i = 0; stream && status == 0 && i < found.gl_pathc; i++) {
        const char *name = strrchr(found.gl_pathv[i], '/') + 1;
        (void)fprintf(stream, " %.*s", (int)strcspn(name, ".-"), name);
    }
    if (stream && (fputs(well_known, stream) < 0 || fclose(stream) != 0))
        installed = NULL;
    globfree(&found);
}

bool module_is_unknown(const char *name)
{
    size_t length = strlen(name);
    for (const char *at = installed; at && (at = strchr(at, ' ')); at++) {
        if (strncmp(at + 1, name, length) == 0 && at[length + 1] == ' ')
            return false;
    }
    return installed != NULL;
}
