//! Sockets, their addresses and their options.

use std::ffi::c_void;
use std::mem::{offset_of, zeroed};

use crate::translate::*;
use crate::{d, l};

pub const FAMILIES: Pairs = pairs![AF_UNIX, AF_INET, AF_INET6];
const KINDS: Pairs = pairs![SOCK_STREAM, SOCK_DGRAM, SOCK_RAW];
/// Beyond so many bytes an address is the same on both systems.
const HEAD: usize = offset_of!(d::sockaddr, sa_data);
const STORAGE: u32 = size_of::<l::sockaddr_storage>() as u32;

#[rustfmt::skip]
const OPTIONS: [(i32, i32, Pairs); 4] = [
    (d::SOL_SOCKET, l::SOL_SOCKET, pairs![
        SO_REUSEADDR, SO_REUSEPORT, SO_KEEPALIVE, SO_BROADCAST, SO_LINGER, SO_OOBINLINE, SO_SNDBUF, SO_RCVBUF, SO_ERROR, SO_TYPE,
    ]),
    (d::IPPROTO_TCP, l::IPPROTO_TCP, pairs![TCP_NODELAY, TCP_KEEPALIVE = TCP_KEEPIDLE, TCP_KEEPINTVL, TCP_KEEPCNT]),
    (d::IPPROTO_IP, l::IPPROTO_IP, pairs![
        IP_TOS, IP_TTL, IP_MULTICAST_IF, IP_MULTICAST_TTL, IP_MULTICAST_LOOP, IP_ADD_MEMBERSHIP, IP_DROP_MEMBERSHIP,
        IP_ADD_SOURCE_MEMBERSHIP, IP_DROP_SOURCE_MEMBERSHIP, IP_DONTFRAG = IP_MTU_DISCOVER,
    ]),
    (d::IPPROTO_IPV6, l::IPPROTO_IPV6, pairs![
        IPV6_V6ONLY, IPV6_TCLASS, IPV6_UNICAST_HOPS, IPV6_MULTICAST_IF, IPV6_MULTICAST_HOPS, IPV6_MULTICAST_LOOP,
        IPV6_JOIN_GROUP = IPV6_ADD_MEMBERSHIP, IPV6_LEAVE_GROUP = IPV6_DROP_MEMBERSHIP, IPV6_DONTFRAG = IPV6_MTU_DISCOVER,
    ]),
];

fn darwin_size(family: i32) -> usize {
    match family {
        d::AF_INET => size_of::<d::sockaddr_in>(),
        d::AF_INET6 => size_of::<d::sockaddr_in6>(),
        _ => size_of::<d::sockaddr_un>(),
    }
}

/// Makes a call with Linux's form of an address, which may be null.
pub unsafe fn with_address<T>(
    address: *const d::sockaddr,
    size: u32,
    call: impl FnOnce(*const l::sockaddr, u32) -> T,
) -> T {
    let Some(family) = address.as_ref().map(|it| it.sa_family.into()) else { return call(std::ptr::null(), 0) };
    let mut own: l::sockaddr_storage = zeroed();
    require("an address's size", size as usize == darwin_size(family));
    (&raw mut own).cast::<u8>().copy_from(address.cast(), size as usize);
    own.ss_family = to_linux("family", family, FAMILIES) as u16;
    call((&raw const own).cast(), size)
}

pub unsafe fn darwin_address(address: *const l::sockaddr) -> d::sockaddr_storage {
    let (family, mut out) =
        (to_darwin("family", (*address).sa_family.into(), FAMILIES), zeroed::<d::sockaddr_storage>());
    (&raw mut out).cast::<u8>().add(HEAD).copy_from(address.cast::<u8>().add(HEAD), darwin_size(family) - HEAD);
    (out.ss_len, out.ss_family) = (darwin_size(family) as u8, family as u8);
    out
}

/// Makes a call that stores an address.
unsafe fn for_address(out: *mut u8, size: *mut u32, call: impl FnOnce(*mut l::sockaddr, &mut u32) -> isize) -> isize {
    let mut own: l::sockaddr_storage = zeroed();
    let result = checked(call((&raw mut own).cast(), &mut { STORAGE }));
    if result >= 0 && !out.is_null() && own.ss_family != 0 {
        let address = darwin_address((&raw const own).cast());
        *size = (*size).min(address.ss_len.into());
        out.copy_from((&raw const address).cast(), *size as usize);
    }
    result
}

fn option(level: i32, name: i32) -> (i32, i32) {
    let known = OPTIONS.iter().find(|known| known.0 == level).unwrap_or_else(|| refuse!("unknown level {level}"));
    (known.1, to_linux("socket option", name, known.2))
}

unsafe fn set<T>(socket: i32, level: i32, name: i32, value: T) -> i32 {
    checked(l::setsockopt(socket, level, name, (&raw const value).cast(), size_of::<T>() as u32))
}

fn message_flags(flags: i32) -> i32 {
    linux_flags("a message", flags, pairs![MSG_OOB])
}

stand_ins! {
    fn socket(family: i32, kind: i32, protocol: i32) -> i32 {
        checked(l::socket(to_linux("family", family, FAMILIES), to_linux("kind", kind, KINDS) | l::SOCK_CLOEXEC, protocol))
    }

    fn socketpair(family: i32, kind: i32, protocol: i32, ends: *mut i32) -> i32 {
        let kind = to_linux("kind", kind, KINDS) | l::SOCK_CLOEXEC;
        checked(l::socketpair(to_linux("family", family, FAMILIES), kind, protocol, ends))
    }

    fn bind(socket: i32, address: *const d::sockaddr, size: u32) -> i32 {
        with_address(address, size, |address, size| checked(l::bind(socket, address, size)))
    }

    fn listen(socket: i32, backlog: i32) -> i32 {
        checked(l::listen(socket, backlog))
    }

    fn connect(socket: i32, address: *const d::sockaddr, size: u32) -> i32 {
        with_address(address, size, |address, size| checked(l::connect(socket, address, size)))
    }

    fn disconnectx(socket: i32, association: u32, connection: u32) -> i32 {
        require("disconnectx", association == d::SAE_ASSOCID_ANY && connection == d::SAE_CONNID_ANY);
        checked(l::connect(socket, &zeroed(), size_of::<l::sockaddr>() as u32))
    }

    /// The new socket blocks only if its listener does.
    fn accept(socket: i32, out: *mut u8, size: *mut u32) -> i32 {
        let flags = l::SOCK_CLOEXEC | l::fcntl(socket, l::F_GETFL) & l::SOCK_NONBLOCK;
        for_address(out, size, |own, size| l::accept4(socket, own, size, flags) as isize) as i32
    }

    fn shutdown(socket: i32, how: i32) -> i32 {
        checked(l::shutdown(socket, to_linux("direction", how, pairs![SHUT_RD, SHUT_WR, SHUT_RDWR])))
    }

    fn getsockname(socket: i32, out: *mut u8, size: *mut u32) -> i32 {
        for_address(out, size, |own, size| l::getsockname(socket, own, size) as isize) as i32
    }

    fn getpeername(socket: i32, out: *mut u8, size: *mut u32) -> i32 {
        for_address(out, size, |own, size| l::getpeername(socket, own, size) as isize) as i32
    }

    fn getpeereid(socket: i32, user: &mut u32, group: &mut u32) -> i32 {
        let (mut peer, mut size) = (zeroed::<l::ucred>(), size_of::<l::ucred>() as u32);
        let result = checked(l::getsockopt(socket, l::SOL_SOCKET, l::SO_PEERCRED, (&raw mut peer).cast(), &mut size));
        (*user, *group) = (peer.uid, peer.gid);
        if peer.uid == u32::MAX { fail(d::ENOTCONN) } else { result }
    }

    fn sendto(socket: i32, buffer: *const c_void, bytes: usize, flags: i32, address: *const d::sockaddr, size: u32) -> isize {
        let flags = message_flags(flags);
        with_address(address, size, |address, size| checked(l::sendto(socket, buffer, bytes, flags, address, size)))
    }

    fn recvfrom(socket: i32, buffer: *mut c_void, bytes: usize, flags: i32, out: *mut u8, size: *mut u32) -> isize {
        for_address(out, size, |own, size| l::recvfrom(socket, buffer, bytes, message_flags(flags), own, size))
    }

    fn getsockopt(socket: i32, level: i32, name: i32, value: &mut i32, size: *mut u32) -> i32 {
        let (own_level, own_name) = option(level, name);
        if checked(l::getsockopt(socket, own_level, own_name, (&raw mut *value).cast(), size)) == -1 {
            return -1;
        }
        *value = match (level, name) {
            (d::SOL_SOCKET, d::SO_ERROR) => darwin_error(*value),
            (d::SOL_SOCKET, d::SO_TYPE) => to_darwin("kind", *value, KINDS),
            (d::SOL_SOCKET, d::SO_SNDBUF | d::SO_RCVBUF) => *value / 2,
            // A switch reads as its own bit.
            (d::SOL_SOCKET, _) => *value * name,
            (d::IPPROTO_IP, d::IP_DONTFRAG) | (d::IPPROTO_IPV6, d::IPV6_DONTFRAG) => (*value == l::IP_PMTUDISC_DO).into(),
            _ => *value,
        };
        0
    }

    fn setsockopt(socket: i32, level: i32, name: i32, value: *const c_void, size: u32) -> i32 {
        let (own_level, own_name) = option(level, name);
        let host = |address: d::in_addr| l::in_addr { s_addr: address.s_addr };
        match (level, name) {
            (d::IPPROTO_IP, d::IP_DONTFRAG) | (d::IPPROTO_IPV6, d::IPV6_DONTFRAG) => {
                set(socket, own_level, own_name, *value.cast::<i32>() * l::IP_PMTUDISC_DO)
            }
            (d::IPPROTO_IP, d::IP_ADD_SOURCE_MEMBERSHIP | d::IP_DROP_SOURCE_MEMBERSHIP) => {
                let it = value.cast::<d::ip_mreq_source>().read();
                let [imr_multiaddr, imr_interface, imr_sourceaddr] =
                    [it.imr_multiaddr, it.imr_interface, it.imr_sourceaddr].map(host);
                set(socket, own_level, own_name, l::ip_mreq_source { imr_multiaddr, imr_interface, imr_sourceaddr })
            }
            // Linux joins a group of IPv4 only with IPv4's option.
            (d::IPPROTO_IPV6, d::IPV6_JOIN_GROUP | d::IPV6_LEAVE_GROUP) if *value.cast::<u8>() == 0 => {
                let request = value.cast::<d::ipv6_mreq>().read();
                let [.., a, b, c, e] = request.ipv6mr_multiaddr.s6_addr;
                let imr_multiaddr = l::in_addr { s_addr: u32::from_ne_bytes([a, b, c, e]) };
                let request = l::ip_mreqn { imr_multiaddr, imr_ifindex: request.ipv6mr_interface as i32, ..zeroed() };
                let name = if name == d::IPV6_JOIN_GROUP { l::IP_ADD_MEMBERSHIP } else { l::IP_DROP_MEMBERSHIP };
                set(socket, l::IPPROTO_IP, name, request)
            }
            _ => checked(l::setsockopt(socket, own_level, own_name, value, size)),
        }
    }
}
