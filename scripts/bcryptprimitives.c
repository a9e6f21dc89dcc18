/* Wine 8 lacks this library of Windows, without which the charts' converter does not load. It uses
 * no C library, since Zig would take minutes to build one. */
unsigned char SystemFunction036(void *data, unsigned size); /* known as RtlGenRandom */

__declspec(dllexport) int ProcessPrng(void *data, unsigned size) {
    return SystemFunction036(data, size);
}

int DllMainCRTStartup(void) { return 1; }
