//! The Direct3D device that receives captured frames, and the copy from there to main memory.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::slice;

use windows::Graphics::DirectX::Direct3D11::{IDirect3DDevice, IDirect3DSurface};
use windows::Win32::Foundation::{E_POINTER, HMODULE};
use windows::Win32::Graphics::Direct3D::{
    D3D_DRIVER_TYPE, D3D_DRIVER_TYPE_HARDWARE, D3D_DRIVER_TYPE_WARP,
};
use windows::Win32::Graphics::Direct3D11::{
    D3D11_BOX, D3D11_CPU_ACCESS_READ, D3D11_CREATE_DEVICE_BGRA_SUPPORT, D3D11_MAP_READ,
    D3D11_MAPPED_SUBRESOURCE, D3D11_SDK_VERSION, D3D11_TEXTURE2D_DESC, D3D11_USAGE_STAGING,
    D3D11CreateDevice, ID3D11Device, ID3D11DeviceContext, ID3D11Multithread, ID3D11Texture2D,
};
use windows::Win32::Graphics::Dxgi::Common::{DXGI_FORMAT_B8G8R8A8_UNORM, DXGI_SAMPLE_DESC};
use windows::Win32::Graphics::Dxgi::IDXGIDevice;
use windows::Win32::System::WinRT::Direct3D11::{
    CreateDirect3D11DeviceFromDXGIDevice, IDirect3DDxgiInterfaceAccess,
};
use windows::core::{Interface, Result};

use crate::{Bounds, DesktopError};
use vision::Frame;

pub(super) struct Device {
    device: ID3D11Device,
    context: ID3D11DeviceContext,
    winrt_device: IDirect3DDevice,
}

impl Device {
    /// Returns the thread's device. It is created again after a driver reset.
    pub fn get_shared() -> Result<Rc<Self>> {
        thread_local!(static SHARED: RefCell<Weak<Device>> = const { RefCell::new(Weak::new()) });
        // SAFETY: this only reads the state of a device that we hold.
        let is_usable =
            |shared: &Rc<Self>| unsafe { shared.device.GetDeviceRemovedReason() }.is_ok();
        if let Some(device) = SHARED.with_borrow(Weak::upgrade).filter(is_usable) {
            return Ok(device);
        }
        let device = Self::new(D3D_DRIVER_TYPE_HARDWARE);
        let device = Rc::new(device.or_else(|_| Self::new(D3D_DRIVER_TYPE_WARP))?);
        SHARED.set(Rc::downgrade(&device));
        Ok(device)
    }

    fn new(driver: D3D_DRIVER_TYPE) -> Result<Self> {
        let mut device = None;
        // SAFETY: the one pointer is to a local, and the other calls are on interfaces that we hold.
        unsafe {
            D3D11CreateDevice(
                None,
                driver,
                HMODULE::default(),
                D3D11_CREATE_DEVICE_BGRA_SUPPORT,
                None,
                D3D11_SDK_VERSION,
                Some(&raw mut device),
                None,
                None,
            )?;
            let device: ID3D11Device = device.ok_or(E_POINTER)?;
            let context = device.GetImmediateContext()?;
            // The frame pools use the device from their own threads.
            let _ = context.cast::<ID3D11Multithread>()?.SetMultithreadProtected(true);
            let winrt_device =
                CreateDirect3D11DeviceFromDXGIDevice(&device.cast::<IDXGIDevice>()?)?;
            Ok(Self { device, context, winrt_device: winrt_device.cast()? })
        }
    }

    pub fn winrt_device(&self) -> &IDirect3DDevice {
        &self.winrt_device
    }
}

/// A texture that the CPU can read.
pub(super) struct StagingTexture {
    context: ID3D11DeviceContext,
    texture: ID3D11Texture2D,
    size: (u32, u32),
}

impl StagingTexture {
    pub fn new(device: &Device, size: (u32, u32)) -> Result<Self> {
        let description = D3D11_TEXTURE2D_DESC {
            Width: size.0,
            Height: size.1,
            MipLevels: 1,
            ArraySize: 1,
            Format: DXGI_FORMAT_B8G8R8A8_UNORM,
            SampleDesc: DXGI_SAMPLE_DESC { Count: 1, Quality: 0 },
            Usage: D3D11_USAGE_STAGING,
            CPUAccessFlags: D3D11_CPU_ACCESS_READ.0 as u32,
            ..Default::default()
        };
        let mut texture = None;
        // SAFETY: both pointers are to locals.
        unsafe { device.device.CreateTexture2D(&description, None, Some(&raw mut texture)) }?;
        Ok(Self { context: device.context.clone(), texture: texture.ok_or(E_POINTER)?, size })
    }

    /// `area` must lie within `surface` and have this texture's size.
    pub fn copy_from(&self, surface: &IDirect3DSurface, area: Bounds) -> Result<()> {
        let (left, top) = (area.x as u32, area.y as u32);
        let (right, bottom) = (left + area.width, top + area.height);
        let area = D3D11_BOX { left, top, front: 0, right, bottom, back: 1 };
        // SAFETY: both textures are live, of one device and of one format.
        unsafe {
            let source: ID3D11Texture2D =
                surface.cast::<IDirect3DDxgiInterfaceAccess>()?.GetInterface()?;
            self.context.CopySubresourceRegion(&self.texture, 0, 0, 0, 0, &source, 0, Some(&area));
        }
        Ok(())
    }

    /// Waits for the copy, and returns its pixels in a frame that reuses `spare_buffer`.
    pub fn read_frame(
        &self,
        mut spare_buffer: Vec<u8>,
    ) -> std::result::Result<Frame, DesktopError> {
        let mut mapped = D3D11_MAPPED_SUBRESOURCE::default();
        spare_buffer.clear();
        // SAFETY: between `Map` and `Unmap`, the texture's rows lie `RowPitch` apart from `pData`.
        unsafe {
            (self.context.Map(&self.texture, 0, D3D11_MAP_READ, 0, Some(&raw mut mapped)))
                .map_err(DesktopError::failed)?;
            for row in 0..self.size.1 as usize {
                let start = mapped.pData.cast::<u8>().add(row * mapped.RowPitch as usize);
                spare_buffer
                    .extend_from_slice(slice::from_raw_parts(start, 4 * self.size.0 as usize));
            }
            self.context.Unmap(&self.texture, 0);
        }
        Frame::from_bgrx(self.size.0, self.size.1, spare_buffer).map_err(DesktopError::failed)
    }
}
