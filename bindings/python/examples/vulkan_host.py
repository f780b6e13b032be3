"""Just enough Vulkan to launch a kernel over one dimension. Vulkan's objects last until the process ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import vulkan as vk
from numpy.typing import NDArray
from vulkan_interface import read_interface

PUSH_CONSTANT_BYTES = 128
COMPUTE = vk.VK_SHADER_STAGE_COMPUTE_BIT
MAPPABLE = vk.VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | vk.VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
# Only the C level of the binding has these.
BUFFER_HAS_ADDRESS = vk.lib.VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT
MEMORY_HAS_ADDRESS = vk.lib.VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT


@dataclass
class Array:
    """Memory that the host and the device share."""

    values: NDArray[Any]
    address: np.uint64


class Device:
    """The first device, with all the core features that it has."""

    def __init__(self) -> None:
        application = vk.VkApplicationInfo(apiVersion=vk.VK_MAKE_VERSION(1, 3, 0))
        instance = vk.vkCreateInstance(vk.VkInstanceCreateInfo(pApplicationInfo=application), None)
        self.physical = vk.vkEnumeratePhysicalDevices(instance)[0]
        self.name = vk.vkGetPhysicalDeviceProperties(self.physical).deviceName

        features_13 = vk.VkPhysicalDeviceVulkan13Features()
        features_12 = vk.VkPhysicalDeviceVulkan12Features(pNext=features_13)
        features_11 = vk.VkPhysicalDeviceVulkan11Features(pNext=features_12)
        features = vk.VkPhysicalDeviceFeatures2(pNext=features_11)
        vk.vkGetPhysicalDeviceFeatures2(self.physical, features)

        families = vk.vkGetPhysicalDeviceQueueFamilyProperties(self.physical)
        family = next(index for index, each in enumerate(families) if each.queueFlags & vk.VK_QUEUE_COMPUTE_BIT)
        queue = vk.VkDeviceQueueCreateInfo(queueFamilyIndex=family, pQueuePriorities=[1.0])
        self.device = vk.vkCreateDevice(
            self.physical, vk.VkDeviceCreateInfo(pNext=features, pQueueCreateInfos=[queue]), None
        )
        self.queue = vk.vkGetDeviceQueue(self.device, family, 0)
        self.pool = vk.vkCreateCommandPool(self.device, vk.VkCommandPoolCreateInfo(queueFamilyIndex=family), None)
        pushed = vk.VkPushConstantRange(stageFlags=COMPUTE, size=PUSH_CONSTANT_BYTES)
        layout = vk.VkPipelineLayoutCreateInfo(pPushConstantRanges=[pushed])
        self.layout = vk.vkCreatePipelineLayout(self.device, layout, None)

    def copy_of(self, array: NDArray[Any]) -> Array:
        usage = vk.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | BUFFER_HAS_ADDRESS
        buffer = vk.vkCreateBuffer(self.device, vk.VkBufferCreateInfo(size=array.nbytes, usage=usage), None)
        needs = vk.vkGetBufferMemoryRequirements(self.device, buffer)
        offers = vk.vkGetPhysicalDeviceMemoryProperties(self.physical)
        memory_type = next(
            index
            for index, offer in enumerate(offers.memoryTypes)
            if needs.memoryTypeBits >> index & 1 and offer.propertyFlags & MAPPABLE == MAPPABLE
        )
        addressable = vk.VkMemoryAllocateFlagsInfo(flags=MEMORY_HAS_ADDRESS)
        allocation = vk.VkMemoryAllocateInfo(pNext=addressable, allocationSize=needs.size, memoryTypeIndex=memory_type)
        memory = vk.vkAllocateMemory(self.device, allocation, None)
        vk.vkBindBufferMemory(self.device, buffer, memory, 0)

        values = np.ndarray(array.shape, array.dtype, vk.vkMapMemory(self.device, memory, 0, array.nbytes, 0))
        values[...] = array
        # The binding's own wrapper of this function drops its result.
        query = vk.VkBufferDeviceAddressInfo(buffer=buffer)
        return Array(values, np.uint64(vk.lib.vkGetBufferDeviceAddress(self.device, vk.ffi.addressof(query))))

    def launch(
        self, spirv: bytes, name: str, arguments: Sequence[np.generic], blocks: int, threads: int, shared_bytes: int
    ) -> None:
        """Returns when the host can see the results."""
        interface = read_interface(spirv)
        pushed = bytearray(PUSH_CONSTANT_BYTES)
        for number, offset in interface.offsets.items():
            pushed[offset : offset + arguments[number].nbytes] = arguments[number].tobytes()
        sizes = {interface.threads_id: threads, interface.shared_bytes_id: shared_bytes}
        constants = {spec_id: size for spec_id, size in sizes.items() if spec_id is not None}
        self._dispatch(self._pipeline(spirv, name, constants), pushed, blocks)

    def _pipeline(self, spirv: bytes, name: str, constants: dict[int, int]) -> object:
        values = vk.ffi.new("uint32_t[]", list(constants.values()))
        entries = [vk.VkSpecializationMapEntry(spec_id, 4 * index, 4) for index, spec_id in enumerate(constants)]
        specialisation = vk.VkSpecializationInfo(pMapEntries=entries, dataSize=vk.ffi.sizeof(values), pData=values)
        code = vk.VkShaderModuleCreateInfo(codeSize=len(spirv), pCode=spirv)
        module = vk.vkCreateShaderModule(self.device, code, None)
        stage = vk.VkPipelineShaderStageCreateInfo(
            stage=COMPUTE, module=module, pName=name, pSpecializationInfo=specialisation
        )
        pipeline = vk.VkComputePipelineCreateInfo(stage=stage, layout=self.layout)
        return vk.vkCreateComputePipelines(self.device, None, 1, [pipeline], None)[0]

    def _dispatch(self, pipeline: object, pushed: bytearray, blocks: int) -> None:
        one = vk.VkCommandBufferAllocateInfo(commandPool=self.pool, commandBufferCount=1)
        commands = vk.vkAllocateCommandBuffers(self.device, one)[0]
        vk.vkBeginCommandBuffer(commands, vk.VkCommandBufferBeginInfo())
        vk.vkCmdBindPipeline(commands, vk.VK_PIPELINE_BIND_POINT_COMPUTE, pipeline)
        vk.vkCmdPushConstants(commands, self.layout, COMPUTE, 0, len(pushed), vk.ffi.from_buffer(pushed))
        vk.vkCmdDispatch(commands, blocks, 1, 1)
        stages = vk.VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, vk.VK_PIPELINE_STAGE_HOST_BIT
        to_host = vk.VkMemoryBarrier(
            srcAccessMask=vk.VK_ACCESS_SHADER_WRITE_BIT, dstAccessMask=vk.VK_ACCESS_HOST_READ_BIT
        )
        vk.vkCmdPipelineBarrier(commands, *stages, 0, 1, [to_host], 0, None, 0, None)
        vk.vkEndCommandBuffer(commands)
        vk.vkQueueSubmit(self.queue, 1, [vk.VkSubmitInfo(pCommandBuffers=[commands])], None)
        vk.vkQueueWaitIdle(self.queue)
