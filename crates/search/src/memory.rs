//! Hints that make a table quicker to read. Neither changes any result.

/// Asks the processor to bring `item` into its cache.
#[inline(always)]
pub(crate) fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code, unused_unsafe)]
    // SAFETY: every x86-64 processor has SSE, and a prefetch neither reads nor faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}

/// Asks Linux to back `memory` with huge pages. With small ones, most probes of a table first wait
/// for its address to be translated.
pub(crate) fn prefer_huge_pages<T>(memory: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let (start, bytes) = (memory.as_mut_ptr().cast::<u8>(), size_of_val(memory));
        let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
        let length = bytes.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        #[expect(unsafe_code)]
        // SAFETY: the range is empty or lies in `memory`, and this advice leaves its contents alone.
        unsafe {
            libc::madvise(start.wrapping_add(skipped).cast(), length, libc::MADV_HUGEPAGE);
        }
    }
    let _ = memory;
}
