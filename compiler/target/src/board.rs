//! The keys of a bare-metal spec that describe its board.

use std::fmt;

use rimage_abi::board::{self as abi, ADDRESS_LIMIT, BLOCK_SIZE};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::Error;
use crate::spec::Keys;

pub(crate) const KEYS: [&str; 6] = ["ram-start", "ram-size", "uart", "interrupts", "power-off", "semihosting"];
const PAGE: u64 = 4096;
const MIN_RAM: u64 = 1 << 20;

/// An address or a size. JSON has no hexadecimal numbers, so it may be a string such as `"0x40000000"` or `"8m"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bytes(pub u64);

impl Bytes {
    pub(crate) fn parse(text: &str) -> Option<Bytes> {
        let text = text.replace('_', "").to_ascii_lowercase();
        if let Some(digits) = text.strip_prefix("0x") {
            return u64::from_str_radix(digits, 16).ok().map(Bytes);
        }
        let scaled = [('k', 10), ('m', 20), ('g', 30)].map(|(unit, shift)| text.strip_suffix(unit).zip(Some(shift)));
        let (digits, shift) = scaled.into_iter().flatten().next().unwrap_or((&text, 0));
        digits.parse::<u64>().ok()?.checked_mul(1 << shift).map(Bytes)
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:#x}", self.0)
    }
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Bytes, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let bytes = value.as_u64().map(Bytes).or_else(|| Bytes::parse(value.as_str()?));
        bytes.ok_or_else(|| D::Error::custom(format!(r#"{value} is no number of bytes, such as "0x40000000" or "8m""#)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields, expecting = "an object with a `kind`")]
pub enum Uart {
    Pl011 { address: Bytes },
    Ns16550 { address: Bytes },
}

/// The interrupt controller that delivers the timer's interrupt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "kebab-case", deny_unknown_fields)]
#[serde(expecting = "an object with a `kind`")]
pub enum Interrupts {
    GicV2 { distributor: Bytes, cpu_interface: Bytes },
    GicV3 { distributor: Bytes, redistributor: Bytes },
    Bcm2836 { address: Bytes },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PowerOff {
    #[default]
    Halt,
    PsciHvc,
    PsciSmc,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct Board {
    /// The address at which the image is loaded and entered.
    pub ram_start: Bytes,
    pub ram_size: Bytes,
    pub uart: Uart,
    pub interrupts: Interrupts,
    pub power_off: PowerOff,
    pub semihosting: bool,
}

impl Board {
    pub(crate) fn read(keys: &mut Keys) -> Result<Board, Error> {
        Ok(Board {
            ram_start: keys.required("ram-start")?,
            ram_size: keys.required("ram-size")?,
            uart: keys.required("uart")?,
            interrupts: keys.required("interrupts")?,
            power_off: keys.optional("power-off")?.unwrap_or_default(),
            semihosting: keys.optional("semihosting")?.unwrap_or_default(),
        })
    }

    pub(crate) fn validate(&self) -> Result<(), String> {
        for (key, value) in [("ram-start", self.ram_start), ("ram-size", self.ram_size)] {
            if !value.0.is_multiple_of(PAGE) {
                return Err(format!("`{key}`: {value} is not a multiple of {PAGE}"));
            }
        }
        let abi = self.to_abi();
        if self.ram_size.0 < MIN_RAM {
            return Err(format!("`ram-size`: {} is less than 1m", self.ram_size));
        } else if abi.ram_end > ADDRESS_LIMIT {
            let key = if abi.ram_start < ADDRESS_LIMIT { "ram-size" } else { "ram-start" };
            return Err(format!("`{key}`: RAM must lie below {ADDRESS_LIMIT:#x}"));
        }
        let mapped = abi.ram_start / BLOCK_SIZE * BLOCK_SIZE..abi.ram_end.next_multiple_of(BLOCK_SIZE);
        let devices =
            [("uart", abi.uart_address), ("interrupts", abi.interrupts_shared), ("interrupts", abi.interrupts_of_core)];
        for (key, address) in devices {
            if mapped.contains(&address) {
                return Err(format!(
                    "`{key}`: {address:#x} lies in the RAM that `ram-start` and `ram-size` map, {:#x} to {:#x}",
                    mapped.start, mapped.end
                ));
            } else if address >= ADDRESS_LIMIT || !address.is_multiple_of(4) {
                return Err(format!("`{key}`: {address:#x} is not a multiple of 4 below {ADDRESS_LIMIT:#x}"));
            }
        }
        Ok(())
    }

    pub fn to_abi(&self) -> abi::Board {
        let (uart, uart_address) = match self.uart {
            Uart::Pl011 { address } => (abi::Uart::Pl011, address),
            Uart::Ns16550 { address } => (abi::Uart::Ns16550, address),
        };
        let (interrupts, shared, of_core) = match self.interrupts {
            Interrupts::GicV2 { distributor, cpu_interface } => (abi::Interrupts::GicV2, distributor, cpu_interface),
            Interrupts::GicV3 { distributor, redistributor } => (abi::Interrupts::GicV3, distributor, redistributor),
            Interrupts::Bcm2836 { address } => (abi::Interrupts::Bcm2836, address, address),
        };
        abi::Board {
            ram_start: self.ram_start.0,
            ram_end: self.ram_start.0.saturating_add(self.ram_size.0),
            uart,
            uart_address: uart_address.0,
            interrupts,
            interrupts_shared: shared.0,
            interrupts_of_core: of_core.0,
            power_off: match self.power_off {
                PowerOff::Halt => abi::PowerOff::Halt,
                PowerOff::PsciHvc => abi::PowerOff::PsciHvc,
                PowerOff::PsciSmc => abi::PowerOff::PsciSmc,
            },
            semihosting: self.semihosting.into(),
        }
    }
}
