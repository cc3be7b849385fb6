//! Compute pipelines on a Vulkan device, whose loader is only needed if one is asked for.
//!
//! Each has a storage buffer for each of the [`ARRAYS`], and then one for the guard.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{fmt, ptr};

use ash::vk;

use super::ARRAYS;
use crate::{Error, Result};

/// What the guard's buffer holds, which must not matter.
const GUARD: [u8; 16] = *b"any bits will do";

impl From<vk::Result> for Error {
    fn from(status: vk::Result) -> Self {
        Self::Device(format!("Vulkan reports {status}"))
    }
}

/// A device, which is kept for good, with one queue and what a dispatch needs.
pub struct Gpu {
    pub name: String,
    /// Whether it has both doubles and longs.
    pub has_doubles: bool,
    device: ash::Device,
    /// The types of memory that the host sees coherently, as bits.
    visible: u32,
    layout: vk::PipelineLayout,
    dispatcher: Mutex<(vk::Queue, vk::CommandBuffer, vk::DescriptorSet)>,
}

impl fmt::Debug for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}

const BUFFERS: u32 = ARRAYS.len() as u32 + 1;
const KIND: vk::DescriptorType = vk::DescriptorType::STORAGE_BUFFER;

impl Gpu {
    /// The first with `name` in its own, in any case.
    pub fn find(name: &str) -> Result<Self> {
        let absent =
            |why: String| Error::Device(format!("found no Vulkan {why}: install Mesa's lavapipe"));
        // SAFETY: loading it is what every program for Vulkan does, and each structure is complete.
        unsafe {
            let loader = ash::Entry::load().map_err(|error| absent(format!("loader ({error})")))?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
            let wanted = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = Box::leak(Box::new(loader)).create_instance(&wanted, None);
            let instance = instance.map_err(|status| absent(format!("driver ({status})")))?;
            let mut names = String::new();
            for physical in instance.enumerate_physical_devices().unwrap_or_default() {
                let own = Self::name(&instance, physical);
                if own.to_lowercase().contains(&name.to_lowercase()) {
                    return Self::open(&instance, physical, own);
                }
                names += &format!("\n  {own}");
            }
            Err(match names.is_empty() {
                true => absent("device".into()),
                false => Error::Device(format!("no device matches `{name}`; there are:{names}")),
            })
        }
    }

    /// The device's, and that of its driver's release.
    unsafe fn name(instance: &ash::Instance, physical: vk::PhysicalDevice) -> String {
        let mut driver = vk::PhysicalDeviceDriverProperties::default();
        let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut driver);
        // SAFETY: the device is the instance's own.
        unsafe { instance.get_physical_device_properties2(physical, &mut all) };
        let device = all.properties.device_name_as_c_str().unwrap_or_default().to_string_lossy();
        let device = device.into_owned();
        format!(
            "{device} ({})",
            driver.driver_info_as_c_str().unwrap_or_default().to_string_lossy()
        )
    }

    unsafe fn open(
        instance: &ash::Instance,
        physical: vk::PhysicalDevice,
        name: String,
    ) -> Result<Self> {
        // SAFETY: the device is the instance's own, and each structure is complete.
        unsafe {
            let has = instance.get_physical_device_features(physical);
            let has_doubles = has.shader_float64 != 0 && has.shader_int64 != 0;
            let features = vk::PhysicalDeviceFeatures::default();
            let features = features.shader_float64(has_doubles).shader_int64(has_doubles);
            let families = instance.get_physical_device_queue_family_properties(physical);
            let family =
                families.iter().position(|one| one.queue_flags.contains(vk::QueueFlags::COMPUTE));
            let family =
                family.ok_or_else(|| Error::Device(format!("{name} does not compute")))? as u32;
            let queues = vk::DeviceQueueCreateInfo::default().queue_family_index(family);
            let queues = [queues.queue_priorities(&[1.0])];
            let wanted = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
            let device =
                instance.create_device(physical, &wanted.enabled_features(&features), None)?;

            let memory = instance.get_physical_device_memory_properties(physical);
            let needed =
                vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let bit = |(ty, at): (&vk::MemoryType, u32)| {
                u32::from(ty.property_flags.contains(needed)) << at
            };
            let visible = memory.memory_types_as_slice().iter().zip(0..).map(bit).sum();

            let binding = |at| {
                let binding =
                    vk::DescriptorSetLayoutBinding::default().binding(at).descriptor_type(KIND);
                binding.descriptor_count(1).stage_flags(vk::ShaderStageFlags::COMPUTE)
            };
            let bindings = Vec::from_iter((0..BUFFERS).map(binding));
            let wanted = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let sets = [device.create_descriptor_set_layout(&wanted, None)?];
            let wanted = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
            let layout = device.create_pipeline_layout(&wanted, None)?;
            let sizes = [vk::DescriptorPoolSize { ty: KIND, descriptor_count: BUFFERS }];
            let wanted = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = device.create_descriptor_pool(&wanted, None)?;
            let wanted = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
            let set = device.allocate_descriptor_sets(&wanted.set_layouts(&sets))?[0];

            let wanted = vk::CommandPoolCreateInfo::default().queue_family_index(family);
            let wanted = wanted.flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
            let pool = device.create_command_pool(&wanted, None)?;
            let wanted = vk::CommandBufferAllocateInfo::default().command_pool(pool);
            let commands = device.allocate_command_buffers(&wanted.command_buffer_count(1))?[0];
            let dispatcher = Mutex::new((device.get_device_queue(family, 0), commands, set));
            Ok(Self { name, has_doubles, device, visible, layout, dispatcher })
        }
    }
}

/// A buffer that the host sees.
struct Buffer<'a> {
    device: &'a ash::Device,
    handle: vk::Buffer,
    memory: vk::DeviceMemory,
    start: *mut u8,
}

impl<'a> Buffer<'a> {
    fn new(Gpu { device, visible, .. }: &'a Gpu, contents: &[u8]) -> Result<Self> {
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER;
        let wanted = vk::BufferCreateInfo::default().size(contents.len() as u64).usage(usage);
        // SAFETY: each structure is complete, and the memory has room for the contents.
        unsafe {
            let (handle, memory) = (device.create_buffer(&wanted, None)?, vk::DeviceMemory::null());
            let mut buffer = Self { device, handle, memory, start: ptr::null_mut() };
            let needs = device.get_buffer_memory_requirements(handle);
            let wanted = vk::MemoryAllocateInfo::default().allocation_size(needs.size);
            let wanted =
                wanted.memory_type_index((needs.memory_type_bits & visible).trailing_zeros());
            buffer.memory = device.allocate_memory(&wanted, None)?;
            device.bind_buffer_memory(handle, buffer.memory, 0)?;
            buffer.start =
                device.map_memory(buffer.memory, 0, vk::WHOLE_SIZE, Default::default())?.cast();
            buffer.start.copy_from_nonoverlapping(contents.as_ptr(), contents.len());
            Ok(buffer)
        }
    }
}

impl Drop for Buffer<'_> {
    fn drop(&mut self) {
        // SAFETY: the queue is idle.
        unsafe {
            self.device.destroy_buffer(self.handle, None);
            self.device.free_memory(self.memory, None);
        }
    }
}

/// A compute shader that is ready to run.
pub struct Pipeline {
    gpu: Arc<Gpu>,
    handle: vk::Pipeline,
}

impl Pipeline {
    /// That of the function `main` in `spirv`, with the specialization constants of these ids set.
    pub(super) fn new(gpu: &Arc<Gpu>, spirv: &[u32], set: &[u32]) -> Result<Self> {
        let entry = |&constant_id| vk::SpecializationMapEntry { constant_id, offset: 0, size: 4 };
        let (entries, truth) = (Vec::from_iter(set.iter().map(entry)), vk::TRUE.to_ne_bytes());
        let constants = vk::SpecializationInfo::default().map_entries(&entries).data(&truth);
        // SAFETY: each structure is complete, and a compiler has validated the module.
        unsafe {
            let wanted = vk::ShaderModuleCreateInfo::default().code(spirv);
            let module = gpu.device.create_shader_module(&wanted, None)?;
            let stage = vk::PipelineShaderStageCreateInfo::default().module(module).name(c"main");
            let stage = stage.stage(vk::ShaderStageFlags::COMPUTE).specialization_info(&constants);
            let wanted = vk::ComputePipelineCreateInfo::default().stage(stage).layout(gpu.layout);
            let made =
                gpu.device.create_compute_pipelines(vk::PipelineCache::null(), &[wanted], None);
            gpu.device.destroy_shader_module(module, None);
            Ok(Self { gpu: gpu.clone(), handle: made.map_err(|(_, status)| status)?[0] })
        }
    }

    /// Runs so many work-groups, and gives the time that it took without the transfers.
    ///
    /// # Safety
    ///
    /// The shader must stay within the buffers: a software driver runs it inside this process.
    pub(super) unsafe fn run(
        &self,
        groups: usize,
        inputs: &[&[u8]],
        outputs: &mut [&mut [u8]],
    ) -> Result<Duration> {
        let (Gpu { device, layout, .. }, point) = (&*self.gpu, vk::PipelineBindPoint::COMPUTE);
        let all =
            inputs.iter().copied().chain(outputs.iter().map(|bytes| &**bytes)).chain([&GUARD[..]]);
        let buffers = all.map(|bytes| Buffer::new(&self.gpu, bytes)).collect::<Result<Vec<_>>>()?;
        let dispatcher = self.gpu.dispatcher.lock().unwrap_or_else(PoisonError::into_inner);
        let (queue, commands, set) = *dispatcher;
        // SAFETY: the lock is held until the queue is idle, and the caller vouches for the shader.
        unsafe {
            for (buffer, binding) in buffers.iter().zip(0..) {
                let whole = [vk::DescriptorBufferInfo::default()
                    .buffer(buffer.handle)
                    .range(vk::WHOLE_SIZE)];
                let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding);
                device.update_descriptor_sets(
                    &[write.descriptor_type(KIND).buffer_info(&whole)],
                    &[],
                );
            }
            device.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default())?;
            device.cmd_bind_pipeline(commands, point, self.handle);
            device.cmd_bind_descriptor_sets(commands, point, *layout, 0, &[set], &[]);
            device.cmd_dispatch(commands, groups as u32, 1, 1);
            let written =
                vk::MemoryBarrier::default().src_access_mask(vk::AccessFlags::SHADER_WRITE);
            let written = [written.dst_access_mask(vk::AccessFlags::HOST_READ)];
            let (from, to) = (vk::PipelineStageFlags::COMPUTE_SHADER, vk::PipelineStageFlags::HOST);
            device.cmd_pipeline_barrier(commands, from, to, Default::default(), &written, &[], &[]);
            device.end_command_buffer(commands)?;

            let (start, commands) = (Instant::now(), [commands]);
            let work = vk::SubmitInfo::default().command_buffers(&commands);
            device.queue_submit(queue, &[work], vk::Fence::null())?;
            device.queue_wait_idle(queue)?;
            let time = start.elapsed();
            for (bytes, buffer) in outputs.iter_mut().zip(&buffers[inputs.len()..]) {
                buffer.start.copy_to_nonoverlapping(bytes.as_mut_ptr(), bytes.len());
            }
            Ok(time)
        }
    }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        // SAFETY: no dispatch outlasts its call.
        unsafe { self.gpu.device.destroy_pipeline(self.handle, None) };
    }
}
