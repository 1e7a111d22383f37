"""The memory of local lists, dicts and arrays: our own form of Numba's runtime, as LLVM text.

Numba's takes two allocations for a list and counts references atomically. Nothing here is shared
between threads, so a small list is one allocation, and LLVM can see through the counting.
"""

NOTES_AT = 40
"""Where three words of an allocation's head start, which a dict or a set may use as it likes."""
LEAST_ROOM = 448
"""The bytes that a list has from the start."""
NEW_RECORD, FREE_RECORDS = "record.new", "record.free"
RECORDS_AT = 16
"""Where the newest record that is in no field is noted, in what every function is handed."""

# The head: references, destructor, room, data, a spare word, and the notes.
TEXT = """
declare noalias ptr @malloc(i64) nounwind
declare void @free(ptr) nounwind
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare i64 @llvm.umax.i64(i64, i64)

define ptr @NRT_MemInfo_alloc_dtor(i64 %room, ptr %destructor) {
    %whole = add i64 %room, 64
    %head = call ptr @malloc(i64 %whole)
    %failed = icmp eq ptr %head, null
    br i1 %failed, label %done, label %fill
fill:
    store i64 1, ptr %head
    %destructor.at = getelementptr i8, ptr %head, i64 8
    store ptr %destructor, ptr %destructor.at
    %room.at = getelementptr i8, ptr %head, i64 16
    store i64 %room, ptr %room.at
    %data.at = getelementptr i8, ptr %head, i64 24
    %data = getelementptr i8, ptr %head, i64 64
    store ptr %data, ptr %data.at
    %notes = getelementptr i8, ptr %head, i64 40
    call void @llvm.memset.p0.i64(ptr %notes, i8 0, i64 24, i1 false)
    br label %done
done:
    ret ptr %head
}

define ptr @NRT_MemInfo_alloc(i64 %size) {
    %head = call ptr @NRT_MemInfo_alloc_dtor(i64 %size, ptr null)
    ret ptr %head
}

define ptr @NRT_MemInfo_alloc_aligned(i64 %size, i32 %alignment) {
    %head = call ptr @NRT_MemInfo_alloc_dtor(i64 %size, ptr null)
    ret ptr %head
}

define ptr @NRT_MemInfo_new_varsize_dtor(i64 %size, ptr %destructor) {
    %room = call i64 @llvm.umax.i64(i64 %size, i64 LEAST_ROOM)
    %head = call ptr @NRT_MemInfo_alloc_dtor(i64 %room, ptr %destructor)
    ret ptr %head
}

define ptr @NRT_MemInfo_varsize_realloc(ptr %head, i64 %size) noinline {
    %room.at = getelementptr i8, ptr %head, i64 16
    %data.at = getelementptr i8, ptr %head, i64 24
    %room = load i64, ptr %room.at
    %data = load ptr, ptr %data.at
    %fits = icmp ule i64 %size, %room
    br i1 %fits, label %same, label %grow
same:
    ret ptr %data
grow:
    %twice = shl i64 %room, 1
    %more = call i64 @llvm.umax.i64(i64 %size, i64 %twice)
    %moved = call ptr @malloc(i64 %more)
    %failed = icmp eq ptr %moved, null
    br i1 %failed, label %done, label %move
move:
    call void @llvm.memcpy.p0.p0.i64(ptr %moved, ptr %data, i64 %room, i1 false)
    call void @free.data(ptr %head, ptr %data)
    store i64 %more, ptr %room.at
    store ptr %moved, ptr %data.at
    br label %done
done:
    ret ptr %moved
}

define internal void @free.data(ptr %head, ptr %data) {
    %inline = getelementptr i8, ptr %head, i64 64
    %is.inline = icmp eq ptr %data, %inline
    br i1 %is.inline, label %done, label %apart
apart:
    call void @free(ptr %data)
    br label %done
done:
    ret void
}

define internal void @destroy(ptr %head) noinline {
    %destructor.at = getelementptr i8, ptr %head, i64 8
    %data.at = getelementptr i8, ptr %head, i64 24
    %destructor = load ptr, ptr %destructor.at
    %data = load ptr, ptr %data.at
    %is.plain = icmp eq ptr %destructor, null
    br i1 %is.plain, label %release, label %empty
empty:
    call void %destructor(ptr %data)
    br label %release
release:
    call void @free.data(ptr %head, ptr %data)
    call void @free(ptr %head)
    ret void
}

define void @NRT_incref(ptr %head) {
    %is.null = icmp eq ptr %head, null
    br i1 %is.null, label %done, label %count
count:
    %before = load i64, ptr %head, !tbaa !2
    %after = add i64 %before, 1
    store i64 %after, ptr %head, !tbaa !2
    br label %done
done:
    ret void
}

define void @NRT_decref(ptr %head) {
    %is.null = icmp eq ptr %head, null
    br i1 %is.null, label %done, label %count
count:
    %before = load i64, ptr %head, !tbaa !2
    %after = sub i64 %before, 1
    store i64 %after, ptr %head, !tbaa !2
    %is.last = icmp eq i64 %after, 0
    br i1 %is.last, label %last, label %done
last:
    call void @destroy(ptr %head)
    br label %done
done:
    ret void
}

; Records that are in no field make a chain, each after the address of the one before.
define ptr @record.new(ptr %newest, i64 %size) {
    %whole = add i64 %size, 8
    %link = call ptr @malloc(i64 %whole)
    %failed = icmp eq ptr %link, null
    br i1 %failed, label %none, label %chain
none:
    ret ptr null
chain:
    %before = load ptr, ptr %newest
    store ptr %before, ptr %link
    store ptr %link, ptr %newest
    %record = getelementptr i8, ptr %link, i64 8
    ret ptr %record
}

define void @record.free(ptr %newest, ptr %kept) {
    br label %test
test:
    %link = load ptr, ptr %newest
    %is.kept = icmp eq ptr %link, %kept
    br i1 %is.kept, label %done, label %release
release:
    %before = load ptr, ptr %link
    store ptr %before, ptr %newest
    call void @free(ptr %link)
    br label %test
done:
    ret void
}

!0 = !{!"evenhand"}
!1 = !{!"[references]", !0, i64 0}
!2 = !{!1, !1, i64 0}
""".replace("LEAST_ROOM", str(LEAST_ROOM))
