//! Pipes, events, queues, clocks, and the image queries that are one instruction.

use spirv::{Op, Scope};

use super::{Row, groups::GROUPS, signature::Class::Int};

/// Clang appends the packet's size and alignment to each pipe function's arguments, as SPIR-V does.
const DIRECT: &[(&str, Op, &str)] = &[
    ("__read_pipe_2", Op::ReadPipe, "int(rpipe, generic void*, uint, uint)"),
    ("__write_pipe_2", Op::WritePipe, "int(wpipe, generic void*, uint, uint)"),
    ("__read_pipe_2_bl", Op::ReadPipeBlockingALTERA, "void(rpipe, generic void*, uint, uint)"),
    ("__write_pipe_2_bl", Op::WritePipeBlockingALTERA, "void(wpipe, generic void*, uint, uint)"),
    ("__read_pipe_4", Op::ReservedReadPipe, "int(rpipe, reserve_id_t, index, generic void*, uint, uint)"),
    ("__write_pipe_4", Op::ReservedWritePipe, "int(wpipe, reserve_id_t, index, generic void*, uint, uint)"),
    ("__get_pipe_num_packets_ro", Op::GetNumPipePackets, "uint(rpipe, uint, uint)"),
    ("__get_pipe_num_packets_wo", Op::GetNumPipePackets, "uint(wpipe, uint, uint)"),
    ("__get_pipe_max_packets_ro", Op::GetMaxPipePackets, "uint(rpipe, uint, uint)"),
    ("__get_pipe_max_packets_wo", Op::GetMaxPipePackets, "uint(wpipe, uint, uint)"),
    ("is_valid_reserve_id", Op::IsValidReserveId, "bool(reserve_id_t)"),
    ("get_default_queue", Op::GetDefaultQueue, "queue_t()"),
    ("enqueue_marker", Op::EnqueueMarker, "int(queue_t, uint, const generic clk_event_t*, generic clk_event_t*)"),
    ("create_user_event", Op::CreateUserEvent, "clk_event_t()"),
    ("retain_event", Op::RetainEvent, "void(clk_event_t)"),
    ("release_event", Op::ReleaseEvent, "void(clk_event_t)"),
    ("is_valid_event", Op::IsValidEvent, "bool(clk_event_t)"),
    ("set_user_event_status", Op::SetUserEventStatus, "void(clk_event_t, int)"),
    ("capture_event_profiling_info", Op::CaptureEventProfilingInfo, "void(clk_event_t, int, global void*)"),
    ("get_image_num_mip_levels", Op::ImageQueryLevels, "int(image)"),
    ("get_image_num_samples", Op::ImageQuerySamples, "int(image)"),
];

/// Pipe functions that a work-item or a whole group may call: name, instruction of each, signature.
const RESERVATIONS: &[(&str, Op, Op, &str)] = &[
    (
        "reserve_read_pipe",
        Op::ReserveReadPipePackets,
        Op::GroupReserveReadPipePackets,
        "reserve_id_t(rpipe, index, uint, uint)",
    ),
    (
        "reserve_write_pipe",
        Op::ReserveWritePipePackets,
        Op::GroupReserveWritePipePackets,
        "reserve_id_t(wpipe, index, uint, uint)",
    ),
    ("commit_read_pipe", Op::CommitReadPipe, Op::GroupCommitReadPipe, "void(rpipe, reserve_id_t, uint, uint)"),
    ("commit_write_pipe", Op::CommitWritePipe, Op::GroupCommitWritePipe, "void(wpipe, reserve_id_t, uint, uint)"),
];

pub(super) fn add_rows(rows: &mut Vec<Row>) {
    rows.extend(DIRECT.iter().map(|&(name, op, signature)| Row::new(name, op, Int, signature)));
    for &(name, alone, together, signature) in RESERVATIONS {
        rows.push(Row::new(format!("__{name}"), alone, Int, signature));
        rows.extend(
            GROUPS
                .map(|(group, scope)| Row::new(format!("__{group}_{name}"), together, Int, signature).after(&[scope])),
        );
    }
    for (name, scope) in GROUPS.into_iter().chain([("device", Scope::Device as u32)]) {
        rows.push(Row::new(format!("clock_read_{name}"), Op::ReadClockKHR, Int, "ulong()").then(scope));
        rows.push(Row::new(format!("clock_read_hilo_{name}"), Op::ReadClockKHR, Int, "uint2()").then(scope));
    }
}
