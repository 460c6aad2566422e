//! Hosts, interfaces, users and groups. Hosts come from `/etc/hosts` alone, so no test asks a name server.

use std::ffi::CString;
use std::fs;
use std::mem::zeroed;
use std::net::IpAddr;
use std::ptr::null_mut;

use crate::sockets::darwin_address;
use crate::translate::*;
use crate::{d, l};

const INTERFACE_FLAGS: Pairs = pairs![IFF_UP, IFF_BROADCAST, IFF_LOOPBACK, IFF_POINTOPOINT, IFF_RUNNING, IFF_MULTICAST];

/// A node of a list, with what it points to.
#[repr(C)]
pub struct Host {
    info: d::addrinfo,
    address: d::sockaddr_storage,
}

#[repr(C)]
pub struct Interface {
    info: d::ifaddrs,
    name: CString,
    addresses: [d::sockaddr_storage; 3],
    data: d::if_data,
}

fn hosts() -> Vec<(IpAddr, String)> {
    let text = fs::read_to_string("/etc/hosts").unwrap_or_default() + "\n127.0.0.1 localhost";
    let mut hosts = Vec::new();
    for mut words in text.lines().map(|line| line.split('#').next().unwrap_or_default().split_whitespace()) {
        if let Some(address) = words.next().and_then(|word| word.parse().ok()) {
            hosts.extend(words.map(|name| (address, name.to_owned())));
        }
    }
    hosts
}

unsafe fn socket_address(host: IpAddr) -> d::sockaddr_storage {
    let (mut v4, mut v6): (l::sockaddr_in, l::sockaddr_in6) = zeroed();
    darwin_address(match host {
        IpAddr::V4(host) => {
            (v4.sin_family, v4.sin_addr.s_addr) = (l::AF_INET as u16, u32::from_ne_bytes(host.octets()));
            (&raw const v4).cast()
        }
        IpAddr::V6(host) => {
            (v6.sin6_family, v6.sin6_addr.s6_addr) = (l::AF_INET6 as u16, host.octets());
            (&raw const v6).cast()
        }
    })
}

unsafe fn interface(own: &l::ifaddrs) -> Box<Interface> {
    let name = CString::from_vec_unchecked(bytes(own.ifa_name).into());
    let mut node = Box::new(Interface { info: zeroed(), name, addresses: zeroed(), data: zeroed() });
    let [address, mask, broadcast] = node.addresses.each_mut().map(|place| &raw mut *place);
    node.info.ifa_name = node.name.as_ptr() as _;
    node.info.ifa_flags = darwin_flags(own.ifa_flags as i32, INTERFACE_FLAGS) as u32;
    node.info.ifa_addr = address.cast();
    if i32::from((*own.ifa_addr).sa_family) == l::AF_PACKET {
        let (packet, link) = (&*own.ifa_addr.cast::<l::sockaddr_ll>(), address.cast::<d::sockaddr_dl>());
        let data = [node.name.as_bytes(), &packet.sll_addr[..6]].concat();
        ((*link).sdl_family, (*link).sdl_index) = (d::AF_LINK as u8, packet.sll_ifindex as u16);
        ((*link).sdl_nlen, (*link).sdl_alen) = (node.name.count_bytes() as u8, 6);
        (&raw mut (*link).sdl_data).cast::<u8>().copy_from(data.as_ptr(), data.len());
        let mtu = fs::read_to_string(format!("/sys/class/net/{}/mtu", node.name.to_string_lossy())).unwrap_or_default();
        node.data.ifi_mtu = mtu.trim().parse().unwrap_or(0);
        node.info.ifa_data = (&raw mut node.data).cast();
        return node;
    }
    (*address, *mask) = (darwin_address(own.ifa_addr), darwin_address(own.ifa_netmask));
    // The kernel keeps a mask without a family or its last zeros.
    let last = (2..(*mask).ss_len).rfind(|&index| *mask.cast::<u8>().add(index.into()) != 0);
    ((*mask).ss_len, (*mask).ss_family) = (last.map_or(0, |last| last + 1), 0);
    node.info.ifa_netmask = mask.cast();
    if !own.ifa_ifu.is_null() {
        *broadcast = darwin_address(own.ifa_ifu);
        node.info.ifa_dstaddr = broadcast.cast();
    }
    node
}

unsafe fn user(
    out: &mut d::passwd,
    found: &mut usize,
    call: impl FnOnce(&mut l::passwd, *mut *mut l::passwd) -> i32,
) -> i32 {
    let (mut own, mut result) = (zeroed(), null_mut());
    let error = call(&mut own, &mut result);
    (out.pw_name, out.pw_dir, out.pw_uid, out.pw_gid) = (own.pw_name.cast(), own.pw_dir.cast(), own.pw_uid, own.pw_gid);
    *found = if result.is_null() { 0 } else { &raw const *out as usize };
    darwin_error(error)
}

unsafe fn group(
    out: &mut d::group,
    found: &mut usize,
    call: impl FnOnce(&mut l::group, *mut *mut l::group) -> i32,
) -> i32 {
    let (mut own, mut result) = (zeroed(), null_mut());
    let error = call(&mut own, &mut result);
    (out.gr_name, out.gr_gid) = (own.gr_name.cast(), own.gr_gid);
    *found = if result.is_null() { 0 } else { &raw const *out as usize };
    darwin_error(error)
}

stand_ins! {
    fn getaddrinfo(name: Text, service: Text, hints: &d::addrinfo, list: &mut *mut d::addrinfo) -> i32 {
        require("getaddrinfo", service.is_null() && hints.ai_socktype == d::SOCK_STREAM && hints.ai_flags == 0);
        *list = null_mut();
        for (host, _) in hosts().into_iter().rev().filter(|host| host.1.as_bytes().eq_ignore_ascii_case(bytes(name))) {
            let address = socket_address(host);
            if [d::AF_UNSPEC, address.ss_family.into()].contains(&hints.ai_family) {
                let node = Box::leak(Box::new(Host { info: zeroed(), address }));
                (node.info.ai_family, node.info.ai_addrlen) = (address.ss_family.into(), address.ss_len.into());
                (node.info.ai_addr, node.info.ai_next) = ((&raw mut node.address).cast(), *list);
                *list = &mut node.info;
            }
        }
        if list.is_null() { d::EAI_NONAME } else { 0 }
    }

    fn freeaddrinfo(list: *mut Host) {
        if !list.is_null() {
            freeaddrinfo(Box::from_raw(list).info.ai_next.cast());
        }
    }

    fn gai_strerror(error: i32) -> Text {
        require("gai_strerror", error == d::EAI_NONAME);
        c"nodename nor servname provided, or not known".as_ptr()
    }

    fn getnameinfo(address: *const u8, size: u32, out: *mut u8, room: u32, service: Text, _: u32, flags: i32) -> i32 {
        require("getnameinfo", service.is_null() && flags == d::NI_NAMEREQD && u32::from(*address) == size);
        let is_same = |known: d::sockaddr_storage| l::memcmp((&raw const known).cast(), address.cast(), size as _) == 0;
        let found = hosts().into_iter().find(|host| is_same(socket_address(host.0)) && host.1.len() < room as usize);
        let Some((_, name)) = found else { return d::EAI_NONAME };
        out.copy_from(format!("{name}\0").as_ptr(), name.len() + 1);
        0
    }

    fn getifaddrs(list: *mut *mut d::ifaddrs) -> i32 {
        let (mut own, mut end) = (null_mut(), list);
        let result = checked(l::getifaddrs(&mut own));
        *list = null_mut();
        for entry in std::iter::successors(own.as_ref(), |it| it.ifa_next.as_ref()).filter(|it| !it.ifa_addr.is_null()) {
            *end = Box::into_raw(interface(entry)).cast();
            end = &raw mut (**end).ifa_next;
        }
        l::freeifaddrs(own);
        result
    }

    fn freeifaddrs(list: *mut Interface) {
        if !list.is_null() {
            freeifaddrs(Box::from_raw(list).info.ifa_next.cast());
        }
    }

    fn getpwuid_r(id: u32, out: &mut d::passwd, buffer: *mut u8, bytes: usize, found: &mut usize) -> i32 {
        user(out, found, |own, result| l::getpwuid_r(id, own, buffer, bytes, result))
    }

    fn getpwnam_r(name: Text, out: &mut d::passwd, buffer: *mut u8, bytes: usize, found: &mut usize) -> i32 {
        user(out, found, |own, result| l::getpwnam_r(name, own, buffer, bytes, result))
    }

    fn getgrgid_r(id: u32, out: &mut d::group, buffer: *mut u8, bytes: usize, found: &mut usize) -> i32 {
        group(out, found, |own, result| l::getgrgid_r(id, own, buffer, bytes, result))
    }

    fn getgrnam_r(name: Text, out: &mut d::group, buffer: *mut u8, bytes: usize, found: &mut usize) -> i32 {
        group(out, found, |own, result| l::getgrnam_r(name, own, buffer, bytes, result))
    }
}
