/* Runs a command line in a console of its own, presses Ctrl-C there once a draft in the current folder has some content,
 * and exits with the command's status. */

#include <windows.h>

static BOOL WINAPI ignore(DWORD event) {
    return event == CTRL_C_EVENT;
}

static BOOL has_draft(void) {
    WIN32_FIND_DATAA found;
    HANDLE search = FindFirstFileA(".life-*.part", &found);
    return search != INVALID_HANDLE_VALUE && FindClose(search) && found.nFileSizeLow > 0;
}

int main(int count, char **arguments) {
    STARTUPINFOA startup = {.cb = sizeof startup};
    PROCESS_INFORMATION child;
    DWORD status;

    FreeConsole();
    if (count != 2 || !AllocConsole()) {
        return 100;
    }
    /* A parent may have turned Ctrl-C off for all its descendants. A handler, unlike that setting, is not inherited. */
    SetConsoleCtrlHandler(NULL, FALSE);
    SetConsoleCtrlHandler(ignore, TRUE);
    if (!CreateProcessA(NULL, arguments[1], NULL, NULL, FALSE, 0, NULL, NULL, &startup, &child)) {
        return 101;
    }
    while (!has_draft() && WaitForSingleObject(child.hProcess, 20) == WAIT_TIMEOUT) {
    }
    GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
    WaitForSingleObject(child.hProcess, INFINITE);
    return GetExitCodeProcess(child.hProcess, &status) ? (int)status : 102;
}
