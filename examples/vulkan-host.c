// Launches the kernel of saxpy.cl on Vulkan 1.3. It needs nothing of ours: the module says where its arguments go.
//
//   llvm-spirv-rs examples/saxpy.ll --target=vulkan -o saxpy.spv
//   cc examples/vulkan-host.c -lvulkan -o vulkan-host && ./vulkan-host saxpy.spv
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "failed: %s\n", #condition), exit(1)))
#define CHECK(call) REQUIRE((call) == VK_SUCCESS)
#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name

enum { ARGUMENTS = 3, ELEMENTS = 8, BLOCK = 4, PUSH_CONSTANT_BYTES = 128 };

// The numbers of SPIR-V's instructions, and of those of NonSemantic.ClspvReflection.
enum { OP_STRING = 7, OP_EXT_INST_IMPORT = 11, OP_EXT_INST = 12, OP_CONSTANT = 43 };
enum { KERNEL = 1, POD_PUSH_CONSTANT = 7, SPEC_CONSTANT_WORKGROUP_SIZE = 12, POINTER_PUSH_CONSTANT = 26 };

typedef struct {
  uint32_t *words;
  size_t bytes;
} Module;

typedef struct {
  uint32_t offsets[ARGUMENTS];  // of each argument in the push constants
  uint32_t block_ids[3];        // of the specialisation constants for the block's size
} Interface;

typedef struct {
  VkPhysicalDevice physical;
  VkDevice device;
  uint32_t queue_family;
} Gpu;

typedef struct {
  float *values;
  VkDeviceAddress address;
} Array;

static Module read_module(const char *path) {
  FILE *file = fopen(path, "rb");
  REQUIRE(file && fseek(file, 0, SEEK_END) == 0);
  size_t bytes = ftell(file);
  uint32_t *words = malloc(bytes);
  rewind(file);
  REQUIRE(bytes > 20 && words && fread(words, bytes, 1, file) == 1 && words[0] == 0x07230203);
  fclose(file);
  return (Module){words, bytes};
}

// The module is trusted to be valid. The operands of the reflection are ids, of strings and of constants.
static Interface reflect(Module module, const char *name) {
  Interface interface = {0};
  uint32_t id_bound = module.words[3], reflection = 0, kernel = 0, arguments_found = 0;
  uint32_t *numbers = calloc(id_bound, sizeof *numbers);
  const char **strings = calloc(id_bound, sizeof *strings);
  REQUIRE(numbers && strings);
  for (uint32_t *at = module.words + 5; at < module.words + module.bytes / 4; at += at[0] >> 16) {
    uint32_t opcode = at[0] & 0xffff;
    if (opcode == OP_EXT_INST_IMPORT && strstr((char *)&at[2], "NonSemantic.ClspvReflection.")) reflection = at[1];
    if (opcode == OP_STRING) strings[at[1]] = (char *)&at[2];
    if (opcode == OP_CONSTANT) numbers[at[2]] = at[3];
    if (opcode != OP_EXT_INST || at[3] != reflection) continue;

    uint32_t *operands = &at[5];
    switch (at[4]) {
      case KERNEL:  // function, name
        if (strcmp(strings[operands[1]], name) == 0) kernel = at[2];
        break;
      case POD_PUSH_CONSTANT:
      case POINTER_PUSH_CONSTANT:  // kernel, position, offset, size
        if (operands[0] != kernel) break;
        REQUIRE(numbers[operands[1]] < ARGUMENTS);
        interface.offsets[numbers[operands[1]]] = numbers[operands[2]];
        arguments_found++;
        break;
      case SPEC_CONSTANT_WORKGROUP_SIZE:  // x, y, z
        for (int axis = 0; axis < 3; axis++) interface.block_ids[axis] = numbers[operands[axis]];
        break;
    }
  }
  REQUIRE(arguments_found == ARGUMENTS);
  free(numbers);
  free(strings);
  return interface;
}

// Opens the first device, with all the core features that it has but robustness, which costs time.
static Gpu open_gpu(void) {
  Gpu gpu = {0};
  VkInstance instance;
  VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo instance_info = {TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application};
  CHECK(vkCreateInstance(&instance_info, NULL, &instance));
  uint32_t count = 1;
  REQUIRE(vkEnumeratePhysicalDevices(instance, &count, &gpu.physical) >= 0 && count == 1);

  VkQueueFamilyProperties families[16];
  count = 16;
  vkGetPhysicalDeviceQueueFamilyProperties(gpu.physical, &count, families);
  while (!(families[gpu.queue_family].queueFlags & VK_QUEUE_COMPUTE_BIT)) REQUIRE(++gpu.queue_family < count);

  VkPhysicalDeviceVulkan13Features v13 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES)};
  VkPhysicalDeviceVulkan12Features v12 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES), .pNext = &v13};
  VkPhysicalDeviceVulkan11Features v11 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES), .pNext = &v12};
  VkPhysicalDeviceFeatures2 features = {TYPE(PHYSICAL_DEVICE_FEATURES_2), .pNext = &v11};
  vkGetPhysicalDeviceFeatures2(gpu.physical, &features);
  features.features.robustBufferAccess = v13.robustImageAccess = VK_FALSE;

  VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueFamilyIndex = gpu.queue_family,
                                   .queueCount = 1, .pQueuePriorities = &(float){1}};
  VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO), .pNext = &features, .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &queue};
  CHECK(vkCreateDevice(gpu.physical, &info, NULL, &gpu.device));
  return gpu;
}

// An array that the host reaches through a mapping, and the kernel through its address.
static Array allocate(Gpu gpu) {
  VkBuffer buffer;
  VkBufferCreateInfo buffer_info = {TYPE(BUFFER_CREATE_INFO), .size = ELEMENTS * sizeof(float),
                                    .usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
  CHECK(vkCreateBuffer(gpu.device, &buffer_info, NULL, &buffer));

  VkMemoryRequirements needs;
  VkPhysicalDeviceMemoryProperties offers;
  vkGetBufferMemoryRequirements(gpu.device, buffer, &needs);
  vkGetPhysicalDeviceMemoryProperties(gpu.physical, &offers);
  uint32_t type = 0, mappable = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  while (!(needs.memoryTypeBits >> type & 1) || (offers.memoryTypes[type].propertyFlags & mappable) != mappable)
    REQUIRE(++type < offers.memoryTypeCount);

  VkDeviceMemory memory;
  VkMemoryAllocateFlagsInfo flags = {TYPE(MEMORY_ALLOCATE_FLAGS_INFO), .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkMemoryAllocateInfo memory_info = {TYPE(MEMORY_ALLOCATE_INFO), .pNext = &flags, .allocationSize = needs.size,
                                      .memoryTypeIndex = type};
  CHECK(vkAllocateMemory(gpu.device, &memory_info, NULL, &memory));
  CHECK(vkBindBufferMemory(gpu.device, buffer, memory, 0));

  void *values;
  CHECK(vkMapMemory(gpu.device, memory, 0, VK_WHOLE_SIZE, 0, &values));
  VkBufferDeviceAddressInfo address_info = {TYPE(BUFFER_DEVICE_ADDRESS_INFO), .buffer = buffer};
  return (Array){values, vkGetBufferDeviceAddress(gpu.device, &address_info)};
}

// There are no descriptors: all is in the push constants.
static VkPipelineLayout make_layout(Gpu gpu) {
  VkPipelineLayout layout;
  VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSH_CONSTANT_BYTES};
  VkPipelineLayoutCreateInfo info = {TYPE(PIPELINE_LAYOUT_CREATE_INFO), .pushConstantRangeCount = 1,
                                     .pPushConstantRanges = &range};
  CHECK(vkCreatePipelineLayout(gpu.device, &info, NULL, &layout));
  return layout;
}

// A pipeline is a kernel that has been compiled for one size of block.
static VkPipeline compile(Gpu gpu, VkPipelineLayout layout, Module module, const char *name, Interface interface) {
  uint32_t block[3] = {BLOCK, 1, 1};
  VkSpecializationMapEntry entries[3];
  for (int axis = 0; axis < 3; axis++)
    entries[axis] = (VkSpecializationMapEntry){interface.block_ids[axis], axis * sizeof *block, sizeof *block};
  VkSpecializationInfo constants = {3, entries, sizeof block, block};

  VkPipelineShaderStageCreateInfo stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .pName = name,
                                           .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pSpecializationInfo = &constants};
  VkShaderModuleCreateInfo code = {TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = module.bytes, .pCode = module.words};
  CHECK(vkCreateShaderModule(gpu.device, &code, NULL, &stage.module));

  VkPipeline pipeline;
  VkComputePipelineCreateInfo info = {TYPE(COMPUTE_PIPELINE_CREATE_INFO), .stage = stage, .layout = layout};
  CHECK(vkCreateComputePipelines(gpu.device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  return pipeline;
}

// Returns when the host can see the results.
static void launch(Gpu gpu, VkPipelineLayout layout, VkPipeline pipeline, const char *pushed) {
  VkCommandPool pool;
  VkCommandPoolCreateInfo pool_info = {TYPE(COMMAND_POOL_CREATE_INFO), .queueFamilyIndex = gpu.queue_family};
  CHECK(vkCreateCommandPool(gpu.device, &pool_info, NULL, &pool));
  VkCommandBuffer commands;
  VkCommandBufferAllocateInfo one = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = pool, .commandBufferCount = 1};
  CHECK(vkAllocateCommandBuffers(gpu.device, &one, &commands));

  CHECK(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)}));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSH_CONSTANT_BYTES, pushed);
  vkCmdDispatch(commands, ELEMENTS / BLOCK, 1, 1);
  VkMemoryBarrier to_host = {TYPE(MEMORY_BARRIER), .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                             .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0,
                       NULL, 0, NULL);
  CHECK(vkEndCommandBuffer(commands));

  VkQueue queue;
  vkGetDeviceQueue(gpu.device, gpu.queue_family, 0, &queue);
  VkSubmitInfo work = {TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands};
  CHECK(vkQueueSubmit(queue, 1, &work, VK_NULL_HANDLE));
  CHECK(vkQueueWaitIdle(queue));
}

// Vulkan's objects last until the process ends.
int main(int argc, char **argv) {
  REQUIRE(argc == 2);
  Module module = read_module(argv[1]);
  Interface interface = reflect(module, "saxpy");
  Gpu gpu = open_gpu();

  float a = 2;
  Array x = allocate(gpu), y = allocate(gpu);
  for (int i = 0; i < ELEMENTS; i++) x.values[i] = i, y.values[i] = 100;

  // saxpy(a, x, y), where a pointer is its buffer's address.
  char pushed[PUSH_CONSTANT_BYTES] = {0};
  memcpy(pushed + interface.offsets[0], &a, sizeof a);
  memcpy(pushed + interface.offsets[1], &x.address, sizeof x.address);
  memcpy(pushed + interface.offsets[2], &y.address, sizeof y.address);

  VkPipelineLayout layout = make_layout(gpu);
  launch(gpu, layout, compile(gpu, layout, module, "saxpy", interface), pushed);
  for (int i = 0; i < ELEMENTS; i++) printf("%g%c", y.values[i], i + 1 < ELEMENTS ? ' ' : '\n');
}
