/* Rust's standard library takes random bytes from ProcessPrng in bcryptprimitives.dll. Windows 10
 * has that library and Wine 8 does not, so the tests put this one in its place. */

#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T length) {
    return RtlGenRandom(buffer, (ULONG)length);
}
